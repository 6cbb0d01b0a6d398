import { SurgegateError } from "../errors.ts";

export const MIN_SECRET_LENGTH = 32;
const MAX_KEYS = 8;

export interface SigningKey {
  id: string;
  /** The HMAC key is the UTF-8 bytes of this text, as it stands. */
  secret: string;
}

/** All keys verify, and the first signs. */
export type SigningKeys = [SigningKey, ...SigningKey[]];

/** Reads `id:secret,id:secret`. `secretCharacter` is a regular expression for one character. */
function parseKeys(name: string, text: string, secretCharacter: string): SigningKeys {
  const pattern = new RegExp(`^([\\w-]{1,32}):(${secretCharacter}{${MIN_SECRET_LENGTH},})$`);
  const keys = text.split(",").map((entry) => {
    const [, id, secret] = pattern.exec(entry.trim()) ?? [];
    return id === undefined || secret === undefined ? undefined : { id, secret };
  });
  const [first, ...others] = keys.filter((key) => key !== undefined);
  const ids = new Set(keys.map((key) => key?.id));
  if (first === undefined || ids.has(undefined) || ids.size < keys.length || ids.size > MAX_KEYS) {
    throw new SurgegateError(
      "bad_secret",
      `${name} must be up to ${MAX_KEYS} of "id:secret", joined by commas, ` +
        `with distinct ids and secrets of at least ${MIN_SECRET_LENGTH} characters`,
    );
  }
  return [first, ...others];
}

/** Reads `SURGEGATE_PASS_KEYS`. The filter also reads them, and takes only visible ASCII. */
export function parsePassKeys(text: string): SigningKeys {
  return parseKeys("SURGEGATE_PASS_KEYS", text, "[!-~]");
}

export function parseInviteKeys(text: string): SigningKeys {
  return parseKeys("SURGEGATE_INVITE_KEYS", text, ".");
}

/** `id:` and the first 4 bytes of HMAC-SHA256(secret, "fingerprint") in hex. Safe to show. */
export async function keyFingerprint({ id, secret }: SigningKey): Promise<string> {
  const encoder = new TextEncoder();
  const hmac = { name: "HMAC", hash: "SHA-256" };
  const key = await crypto.subtle.importKey("raw", encoder.encode(secret), hmac, false, ["sign"]);
  const digest = await crypto.subtle.sign("HMAC", key, encoder.encode("fingerprint"));
  return `${id}:${new DataView(digest).getUint32(0).toString(16).padStart(8, "0")}`;
}
