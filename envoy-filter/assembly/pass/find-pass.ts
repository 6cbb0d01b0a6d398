import { Request } from "../host/messages";
import { Room } from "../settings/room";
import { find, skipSpace, trimmedEnd } from "../text/ascii";
import { code } from "../text/bytes";
import { Pass } from "./pass";
import { Verifier } from "./verifier";

const MAX_PASS_COOKIES = 3;

function passFor(room: Room, token: string, verifier: Verifier, expiredByMs: f64): Pass | null {
  const pass = verifier.verify(token);
  if (pass === null || pass.audience !== room.audience) return null;
  return pass.expiresAtSeconds * 1000 > expiredByMs ? pass : null;
}

/** Returns the room's first pass that expires after `expiredByMs`, trying the header first. */
export function findPass(
  request: Request,
  room: Room,
  verifier: Verifier,
  expiredByMs: f64,
): Pass | null {
  let pass = passFor(room, request.passHeader, verifier, expiredByMs);
  const cookies = request.cookies;
  const prefix = room.cookiePrefix;
  let semicolon = -1;
  let comma = -1;
  let start = 0;
  let tried = 0;
  while (pass === null && start < cookies.length && tried < MAX_PASS_COOKIES) {
    // Some proxies join Cookie lines with a comma.
    if (semicolon < start) semicolon = find(cookies, code(";"), start);
    if (comma < start) comma = find(cookies, code(","), start);
    const end = min(semicolon, comma);
    start = skipSpace(cookies, start);
    if (cookies.startsWith(prefix, start)) {
      pass = passFor(room, trimmedEnd(cookies, start + prefix.length, end), verifier, expiredByMs);
      tried++;
    }
    start = end + 1;
  }
  return pass;
}
