import { z } from "zod";
import { parseRange } from "../addresses.ts";

const NEEDS_RANGE = "expected an address or a range, such as 203.0.113.0/24 or 2001:db8::/32";

const range = z
  .string({ error: NEEDS_RANGE })
  .trim()
  .refine((text) => parseRange(text) !== undefined, { error: NEEDS_RANGE });

export const bypassSchema = z.strictObject({
  addresses: z
    .array(range)
    .max(1000)
    .default([])
    .describe("IPv4 and IPv6 addresses or ranges, such as your office's 203.0.113.0/24."),
  verifiedBots: z
    .boolean()
    .default(false)
    .describe("Search engine crawlers that Cloudflare has verified. Ignored off Cloudflare."),
});
