import { Request } from "../host/headers";
import { Room } from "../settings/room";
import { find, trimmed } from "../text/ascii";
import { code } from "../text/bytes";
import { Pass, Verifier } from "./verifier";

const MAX_PASS_COOKIES = 3;

function unquoted(value: string): string {
  const quoted = value.length > 1 && value.startsWith('"') && value.endsWith('"');
  return quoted ? value.slice(1, -1) : value;
}

function passFor(room: Room, token: string, verifier: Verifier, expiredByMs: f64): Pass | null {
  const pass = verifier.verify(token);
  if (pass === null || pass.audience !== room.audience) return null;
  return pass.expiresAtSeconds * 1000 > expiredByMs ? pass : null;
}

/** The first pass for the room that expires after `expiredByMs`: the header's, then a cookie's. */
export function findPass(
  request: Request,
  room: Room,
  verifier: Verifier,
  expiredByMs: f64,
): Pass | null {
  let pass = passFor(room, request.passHeader, verifier, expiredByMs);
  const cookies = request.cookies;
  let start = 0;
  let tried = 0;
  while (pass === null && start < cookies.length && tried < MAX_PASS_COOKIES) {
    const end = find(cookies, code(";"), start);
    let equals = start;
    while (equals < end && cookies.charCodeAt(equals) !== code("=")) equals++;
    if (equals < end && trimmed(cookies, start, equals) === room.cookie) {
      pass = passFor(room, unquoted(trimmed(cookies, equals + 1, end)), verifier, expiredByMs);
      tried++;
    }
    start = end + 1;
  }
  return pass;
}
