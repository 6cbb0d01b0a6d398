// Caches the claims of verified passes in each VM, because a visitor sends one pass many times. An
// entry cannot go stale: a VM's keys never change, and the room and expiry are checked on every
// request. An entry is located by the token's hash, and matches only if its signature does too.
import { hashOf } from "../text/hash";
import { Pass } from "./pass";

/** Each set holds two entries, the newer one first. The table takes a fixed 3.1 MB. */
const SETS: u64 = 16384;

// An entry: the token's hash, the last 24 characters (142 bits) of its signature, and its claims.
const SIGNATURE_AT: usize = 8;
const SIGNATURE_BYTES: usize = 48;
const CLAIMS_AT = SIGNATURE_AT + SIGNATURE_BYTES;
const CLAIMS_BYTES = offsetof<Pass>();
const ENTRY_BYTES = CLAIMS_AT + CLAIMS_BYTES;

const cached = new Pass();
let table = new ArrayBuffer(0);

function setOf(hash: u64): usize {
  if (table.byteLength === 0) table = new ArrayBuffer(i32(SETS) * 2 * i32(ENTRY_BYTES));
  return changetype<usize>(table) + usize(hash % SETS) * 2 * ENTRY_BYTES;
}

function signatureOf(token: string): usize {
  return changetype<usize>(token) + 2 * token.length - SIGNATURE_BYTES;
}

/** Takes the same time wherever the signature differs. */
function entryMatches(entry: usize, hash: u64, token: string): bool {
  let difference = load<u64>(entry) ^ hash;
  for (let at: usize = 0; at < SIGNATURE_BYTES; at += 8) {
    difference |= load<u64>(entry + SIGNATURE_AT + at) ^ load<u64>(signatureOf(token) + at);
  }
  return difference === 0;
}

/** Returns the cached claims, or null. They are valid only until the next call. */
export function findCachedPass(token: string): Pass | null {
  if (usize(2 * token.length) < SIGNATURE_BYTES) return null;
  const hash = hashOf(token);
  let entry = setOf(hash);
  if (!entryMatches(entry, hash, token)) entry += ENTRY_BYTES;
  if (!entryMatches(entry, hash, token)) return null;
  memory.copy(changetype<usize>(cached), entry + CLAIMS_AT, CLAIMS_BYTES);
  return cached;
}

/** Call it only with a token whose signature has been verified. */
export function cachePass(token: string, pass: Pass): void {
  const hash = hashOf(token);
  const entry = setOf(hash);
  memory.copy(entry + ENTRY_BYTES, entry, ENTRY_BYTES);
  store<u64>(entry, hash);
  memory.copy(entry + SIGNATURE_AT, signatureOf(token), SIGNATURE_BYTES);
  memory.copy(entry + CLAIMS_AT, changetype<usize>(pass), CLAIMS_BYTES);
}
