import { SurgegateError } from "../errors.ts";

export const MIN_SECRET_LENGTH = 32;
const MAX_KEYS = 8;
const KEY = new RegExp(`^([\\w-]{1,32}):([!-~]{${MIN_SECRET_LENGTH},})$`);

export interface PassKey {
  id: string;
  /** The HMAC key is the bytes of this text, as it stands. */
  secret: string;
}

/** Reads `SURGEGATE_PASS_KEYS`: `id:secret,id:secret`. All keys verify, and the first signs. */
export function parsePassKeys(text: string): [PassKey, ...PassKey[]] {
  const keys = text.split(",").map((entry) => {
    const [, id, secret] = KEY.exec(entry.trim()) ?? [];
    return id === undefined || secret === undefined ? undefined : { id, secret };
  });
  const [first, ...others] = keys.filter((key) => key !== undefined);
  const ids = new Set(keys.map((key) => key?.id));
  if (first === undefined || ids.has(undefined) || ids.size < keys.length || ids.size > MAX_KEYS) {
    throw new SurgegateError(
      "bad_secret",
      `SURGEGATE_PASS_KEYS must be up to ${MAX_KEYS} of "id:secret", joined by commas, ` +
        `with distinct ids and secrets of at least ${MIN_SECRET_LENGTH} characters`,
    );
  }
  return [first, ...others];
}

/** `id:` and the first 4 bytes of HMAC-SHA256(secret, "fingerprint") in hex. Safe to show. */
export async function keyFingerprint({ id, secret }: PassKey): Promise<string> {
  const encoder = new TextEncoder();
  const hmac = { name: "HMAC", hash: "SHA-256" };
  const key = await crypto.subtle.importKey("raw", encoder.encode(secret), hmac, false, ["sign"]);
  const digest = await crypto.subtle.sign("HMAC", key, encoder.encode("fingerprint"));
  return `${id}:${new DataView(digest).getUint32(0).toString(16).padStart(8, "0")}`;
}
