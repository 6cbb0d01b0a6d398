import { z } from "zod";
import { errorTextsSchema } from "./error-page.ts";
import { host } from "./routes.ts";
import { httpUrl, origin } from "./values.ts";

const REGIONS = ["wnam", "enam", "sam", "weur", "eeur", "apac", "apac-ne", "apac-se"] as const;

const proxy = z.union([z.literal("private"), z.ipv4(), z.ipv6(), z.cidrv4(), z.cidrv6()], {
  error: "expected private, an address, or a range such as 203.0.113.0/24",
});

const selfHostedSchema = z.strictObject({
  url: origin
    .optional()
    .describe("Its private address. The admitter and the rendered envoy.yaml then call it there."),
  trustedProxies: z
    .array(proxy)
    .max(1000)
    .default([])
    .describe("Proxies that may name the visitor's address and scheme: ranges, or private."),
  addressHeader: z
    .string()
    .regex(/^[\w-]+$/, { error: "expected a header's name, such as X-Real-IP" })
    .default("X-Forwarded-For")
    .describe("The header in which those proxies name the address."),
});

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
  selfHosted: selfHostedSchema
    .optional()
    .describe("For surgegate serve edge, which runs the Worker without Cloudflare."),
});

/** Where the admitter reaches the Worker. A private address keeps it clear of visitors' traffic. */
export function edgeControlUrl(edge: z.output<typeof edgeSchema>): string | undefined {
  return edge.selfHosted?.url ?? edge.url;
}
