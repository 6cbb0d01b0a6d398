import { z } from "zod";
import { METHODS } from "../paths/methods.ts";
import { patternOf } from "../paths/pattern.ts";
import { durationBetween, name } from "./values.ts";

/**
 * Envoy matches each segment from the first inner `*` on with a regular expression, and refuses one
 * of over 100 instructions. It takes about one for each character, and five to skip a segment.
 */
function fitsEnvoy(text: string): boolean {
  const segments = patternOf({ path: text }).path.split("/");
  const star = segments.indexOf("*");
  const fits = (segment: string, index: number): boolean =>
    index < star || 5 * index + segment.length <= 85;
  return star === -1 || segments.every(fits);
}

const path = z
  .string()
  .regex(/^(?:\/(?:\*|[^/*?#;\\\s]*))+$/, {
    error: 'a path starts with "/", has * only as a whole segment, and has no ?, #, ;, \\ or space',
  })
  .refine(fitsEnvoy, {
    error: 'Envoy cannot match so long a path after an inner *; end it earlier with "/*"',
  })
  .refine((text) => !/\/\/|\/\.\.?(?:\/|$)|%[0-7]/.test(text), {
    error: 'write the path plainly, without "//", ".." or escapes; every spelling is covered',
  });

export const host = z
  .string()
  .regex(/^(?:\*\.)?[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)*$/, {
    error: "expected a host such as shop.example or *.shop.example, without scheme or port",
  })
  .toLowerCase();

const method = z.preprocess(
  (written) => (typeof written === "string" ? written.toUpperCase() : written),
  z.enum(METHODS),
);

export const routeSchema = z.strictObject({
  path: path.describe(
    "An exact path, or a prefix ending in /*. /sale/* covers /sale too. An inner * is one segment.",
  ),
  methods: z
    .array(method)
    .min(1, { error: 'list at least one method, or remove "methods" to match them all' })
    .optional()
    .describe("Only these methods. GET covers HEAD, and a POST may stand for any method."),
  host: host.optional().describe("Only this host; *.example covers its subdomains."),
  class: z
    .enum(["core", "checkout", "browse", "open"])
    .describe(
      "core and open are never queued or refused, and open is not timed. browse is shed before checkout.",
    ),
  room: name.optional().describe("The room whose pass a checkout or browse request needs."),
  latencyP99: durationBetween("1ms", "30s")
    .optional()
    .describe("This route's own P99 target, in place of targets.latencyP99."),
});

export type Route = z.output<typeof routeSchema>;
