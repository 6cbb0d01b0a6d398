import { z } from "zod";
import { configSchema } from "./config.ts";

export type JsonSchema = z.core.JSONSchema.JSONSchema;

/** The config as it is written, for editors, suggestions and the reference page. */
export function configJsonSchema(): JsonSchema {
  return z.toJSONSchema(configSchema, { io: "input", target: "draft-7" });
}
