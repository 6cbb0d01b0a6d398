import type { z } from "zod";

/**
 * Lets a rule that reads these keys run although a sibling of theirs is malformed, so that
 * `validate` reports both at once.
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
