import { z } from "zod";

const MAX_ID_LENGTH = 128;

const TEXT = `expected a string of 1 to ${MAX_ID_LENGTH} characters`;
// Halves of surrogate pairs would all become one character in UTF-8. A URL cannot hold "." or "..".
const UNUSABLE = /[\p{Cc}\p{Cs}]|^\.\.?$/u;

/** A caller's name for a transaction, user, merchant or refund. It is compared byte for byte. */
export const id = z
  .string({ error: TEXT })
  .min(1, { error: TEXT })
  .max(MAX_ID_LENGTH, { error: TEXT })
  .refine((text) => !UNUSABLE.test(text), {
    error: 'an id has no control characters or broken Unicode, and is not "." or ".."',
  });
