// Verifies an invite as the operator's backend minted it.
import { base64url, errors, jwtVerify } from "jose";
import { messageOf } from "../../contracts/errors.ts";
import type { InviteRefusal } from "../../contracts/messages/visitor.ts";
import { keyFingerprint, parseInviteKeys } from "../../contracts/tokens/keys.ts";
import type { Env } from "../env.ts";
import type { Invitee } from "../room/messages.ts";

/** Leaves room for claims of the operator's own. A longer invite is refused without being parsed. */
const MAX_INVITE_LENGTH = 4096;
const ACCOUNT_HASH_BYTES = 16;
/** A backend whose clock is a little ahead mints invites whose `nbf` is in the future. */
const EARLY_TOLERANCE_SECONDS = 60;

const encoder = new TextEncoder();

interface InviteKey {
  id: string;
  bytes: Uint8Array;
  fingerprint: string;
}

export interface ValidInvite {
  rooms: string[];
  invitee: Invitee;
  exp: number;
  keyFingerprint: string;
}

let parsed: { text: string; keys: InviteKey[] } | undefined;

async function readKeys(text: string): Promise<InviteKey[]> {
  try {
    const keys = parseInviteKeys(text).map(async (key) => ({
      id: key.id,
      bytes: encoder.encode(key.secret),
      fingerprint: await keyFingerprint(key),
    }));
    return await Promise.all(keys);
  } catch (error) {
    console.error(JSON.stringify({ event: "bad_secret", error: messageOf(error) }));
    return [];
  }
}

/** Empty while the secret is missing or malformed, and then every invite is invalid. */
export async function inviteKeysOf({ SURGEGATE_INVITE_KEYS: text }: Env): Promise<InviteKey[]> {
  if (!text) return [];
  if (parsed?.text !== text) parsed = { text, keys: await readKeys(text) };
  return parsed.keys;
}

/** An account may be an email address, so only its hash goes into cookies and the room's storage. */
async function hashOf(account: string): Promise<string> {
  const digest = await crypto.subtle.digest("SHA-256", encoder.encode(account));
  return base64url.encode(new Uint8Array(digest, 0, ACCOUNT_HASH_BYTES));
}

/** Checks everything but the room, which the caller compares with `rooms`. */
export async function verifyInvite(token: string, env: Env): Promise<ValidInvite | InviteRefusal> {
  if (token.length > MAX_INVITE_LENGTH) return "invalid";
  const keys = await inviteKeysOf(env);
  const keyNamedBy = ({ kid }: { kid?: string }): InviteKey => {
    // A library may write an id such as 1 as a number.
    const key = keys.find(({ id }) => id === String(kid));
    if (key === undefined) throw new errors.JWKSNoMatchingKey();
    return key;
  };
  try {
    const { payload, protectedHeader } = await jwtVerify(token, (it) => keyNamedBy(it).bytes, {
      algorithms: ["HS256"],
      requiredClaims: ["aud", "sub", "exp"],
      clockTolerance: EARLY_TOLERANCE_SECONDS,
    });
    const { aud = [], exp = 0, lane } = payload;
    // A database's numeric id is an account too, although the JWT standard asks for a string.
    const account = Number.isSafeInteger(payload.sub) ? String(payload.sub) : payload.sub;
    if (typeof account !== "string" || account === "") return "invalid";
    if (Date.now() >= exp * 1000) return "expired";
    return {
      rooms: [aud].flat(),
      invitee: { account: await hashOf(account), lane: laneName(lane) },
      exp,
      keyFingerprint: keyNamedBy(protectedHeader).fingerprint,
    };
  } catch (error) {
    // jose looks at the times only once the signature has been found good.
    if (error instanceof errors.JWTExpired) return "expired";
    const isEarly = error instanceof errors.JWTClaimValidationFailed && error.claim === "nbf";
    return isEarly ? "early" : "invalid";
  }
}

/** A claim that cannot be a lane's name means the main lane, as the name of an unknown lane does. */
function laneName(claim: unknown): string | undefined {
  return typeof claim === "string" && /^[\w-]{1,64}$/.test(claim) ? claim : undefined;
}
