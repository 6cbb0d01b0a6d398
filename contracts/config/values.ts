// The kinds of value that the config file holds, read as people write them.
import { z } from "zod";
import { isTimeZone } from "./wall-clock.ts";

const MS_PER_UNIT: Record<string, number> = { ms: 1, s: 1e3, m: 60e3, h: 3600e3, d: 86400e3 };
const DURATION = /^(\d+(?:\.\d+)?) ?(ms|s|m|h|d)$/;
const PERCENT = /^(\d+(?:\.\d+)?) ?%$/;
const GROUPED_DIGITS = /^\d{1,3}(?:(?:_\d{3})+|(?:,\d{3})+)$/;

function durationToMs(text: string): number {
  const [, count = "", unit = ""] = DURATION.exec(text) ?? [];
  return Math.round(Number(count) * (MS_PER_UNIT[unit] ?? Number.NaN));
}

const NEEDS_UNIT = "expected a duration with its unit, such as 40ms, 30s, 15m, 2h or 7d";

/** `15m` becomes milliseconds. Zod's `.prefault("15m")` gives it a default that is parsed too. */
export const duration = z
  .string({ error: NEEDS_UNIT })
  .regex(DURATION, { error: NEEDS_UNIT })
  .transform(durationToMs);

/** A duration within bounds, which are written as durations too. */
export function durationBetween(min: string, max: string): z.ZodType<number, string> {
  const fits = (ms: number): boolean => ms >= durationToMs(min) && ms <= durationToMs(max);
  return duration.refine(fits, { error: `expected a duration from ${min} to ${max}` });
}

const NEEDS_PERCENT = "expected a percentage with its sign, such as 20%";

/** `20%` becomes the number 20. */
export const percent = z
  .string({ error: NEEDS_PERCENT })
  .regex(PERCENT, { error: NEEDS_PERCENT })
  .transform((text) => Number.parseFloat(text));

/** A percentage of up to 100% as an integer, so that money is never multiplied by a fraction. */
export const partsPerMillion = percent
  .refine((value) => value <= 100 && Number(value.toFixed(4)) === value, {
    error: "expected up to 100%, with at most four decimals",
  })
  .transform((value) => Math.round(value * 10_000));

/** A number, which may also be written `10_000` or `10,000`. Pipe it into its bounds. */
export const quantity = z
  .union([z.number(), z.string().regex(GROUPED_DIGITS, { abort: true })], {
    error: "expected a number, such as 5000 or 10_000_000",
  })
  .transform((value) => (typeof value === "number" ? value : Number(value.replace(/[_,]/g, ""))));

/** The name of a room, campaign or signal. It appears in URLs, cookies, keys and metrics. */
export const name = z.string().regex(/^[A-Za-z0-9][A-Za-z0-9_-]{0,63}$/, {
  error: "a name has 1 to 64 letters, digits, - and _, and starts with a letter or digit",
});

export const httpUrl = z
  .url({ protocol: /^https?$/, error: "expected a URL that starts with http:// or https://" })
  .refine((text) => !/^\w+:\/\/[^/]*@/.test(text), {
    error:
      "leave the user and password out: secrets come from the environment (docs/guides/secrets.md)",
  });

const HAS_PATH_OR_QUERY = /^\w+:\/\/[^/?#]+(?:[?#]|\/.)/;

export const origin = httpUrl.refine((text) => !HAS_PATH_OR_QUERY.test(text), {
  error: "expected a scheme and host, such as https://shop.example, with no path",
});

export const timeZone = z
  .string()
  .refine(isTimeZone, { error: "expected a time zone, such as Asia/Tokyo or UTC" });

export const mode = z.enum(["enforce", "shadow", "off"]);
export type Mode = z.output<typeof mode>;
