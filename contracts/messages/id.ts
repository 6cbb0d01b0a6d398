import { z } from "zod";

const MAX_ID_LENGTH = 128;

const TEXT = `expected a string of 1 to ${MAX_ID_LENGTH} characters`;
// Lone surrogates all encode to the same UTF-8 bytes, so different ids would collide. "." and ".."
// cannot be a segment of a URL.
const UNUSABLE = /[\p{Cc}\p{Cs}]|^\.\.?$/u;

/** A caller's name for a transaction, user, merchant or refund. It is compared byte for byte. */
export const id = z
  .string({ error: TEXT })
  .min(1, { error: TEXT })
  .max(MAX_ID_LENGTH, { error: TEXT })
  .refine((text) => !UNUSABLE.test(text), {
    error: 'an id has no control characters or broken Unicode, and is not "." or ".."',
  });
