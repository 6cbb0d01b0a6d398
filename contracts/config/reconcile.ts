import { z } from "zod";

export const reconcileSchema = z.strictObject({});
