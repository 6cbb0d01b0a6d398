import type { z } from "zod";

/**
 * Zod skips an object's refinements once any of its keys is invalid. This option runs a refinement
 * as long as the keys that it reads are valid, so `validate` reports every problem in one run.
 *
 * @example schema.superRefine(checkBounds, whenWellFormed("min", "max"))
 */
export function whenWellFormed(...keys: PropertyKey[]): {
  when: (parsed: z.core.ParsePayload) => boolean;
} {
  const isElsewhere = ({ code, path: [key] = [] }: z.core.$ZodRawIssue): boolean =>
    key === undefined ? code === "unrecognized_keys" : !keys.includes(key);
  return { when: ({ issues }) => issues.every(isElsewhere) };
}
