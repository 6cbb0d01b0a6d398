import { z } from "zod";
import { errorTextsSchema } from "./error-page.ts";
import { host } from "./routes.ts";
import { httpUrl, origin } from "./values.ts";

const REGIONS = ["wnam", "enam", "sam", "weur", "eeur", "apac", "apac-ne", "apac-se"] as const;

export const edgeSchema = z.strictObject({
  url: httpUrl.optional().describe("Where visitors and the admitter reach the Worker."),
  hosts: z
    .array(host)
    .max(100)
    .default([])
    .describe("The site's other hosts, such as checkout.shop.example or *.shop.example."),
  origin: origin.optional().describe("What the Worker forwards to. Default: the zone's origin."),
  name: z
    .string()
    .regex(/^[a-z0-9][a-z0-9-]{0,62}$/, { error: "expected lower-case letters, digits and -" })
    .default("surgegate")
    .describe("The Worker's name at Cloudflare. Another name starts with empty rooms."),
  corsOrigins: z
    .array(origin)
    .max(100)
    .default([])
    .describe("Web apps on other origins that may wait in line, such as https://app.example."),
  errorTexts: errorTextsSchema,
  region: z
    .enum([...REGIONS, "oc", "afr", "me"])
    .optional()
    .describe("Where Cloudflare should create the rooms. Default: near their first caller."),
  shards: z
    .int()
    .min(1)
    .max(256)
    .default(32)
    .describe("Durable Objects that batch each room's calls. 32 suit a few thousand isolates."),
});
