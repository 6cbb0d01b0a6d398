import { z } from "zod";
import { httpUrl } from "./values.ts";

export const edgeSchema = z.strictObject({
  url: httpUrl.optional().describe("Where visitors and the admitter reach the Worker."),
  origin: httpUrl.optional().describe("What the Worker forwards to. Default: the zone's origin."),
});
