// Mirrors contracts/tokens/keys.ts.
import { find, isName, isVisibleAscii, trimmed } from "../text/ascii";
import { code } from "../text/bytes";
import { Hmac } from "./hmac";

const MAX_KEYS = 8;
const MAX_ID_LENGTH = 32;
const MIN_SECRET_LENGTH = 32;

export class PassKey {
  constructor(
    readonly id: string,
    readonly hmac: Hmac,
  ) {}

  /** Identifies the key in reports without revealing its secret. */
  fingerprint(): string {
    const digest = this.hmac.sign("fingerprint");
    let hex = "";
    for (let i = 0; i < 4; i++) hex += digest.charCodeAt(i).toString(16).padStart(2, "0");
    return `${this.id}:${hex}`;
  }
}

export function isSecret(text: string): bool {
  return text.length >= MIN_SECRET_LENGTH && isVisibleAscii(text);
}

export function findKey(keys: PassKey[], id: string): PassKey | null {
  for (let i = 0; i < keys.length; i++) if (keys[i].id === id) return keys[i];
  return null;
}

/** Parses `id:secret,id:secret`. If any entry is invalid, it returns no keys at all. */
export function parsePassKeys(text: string): PassKey[] {
  const entries = text.split(",");
  if (entries.length > MAX_KEYS) return [];
  const keys: PassKey[] = [];
  for (let i = 0; i < entries.length; i++) {
    const entry = trimmed(entries[i]);
    const colon = find(entry, code(":"));
    const id = entry.substring(0, colon);
    const secret = entry.substring(colon + 1);
    if (!isName(id, MAX_ID_LENGTH) || !isSecret(secret) || findKey(keys, id) !== null) return [];
    keys.push(new PassKey(id, new Hmac(secret)));
  }
  return keys;
}
