import { PASS_HEADER, passAudience, type PassClaims } from "../../contracts/tokens/pass.ts";
import { cookie } from "../http/cookies.ts";
import type { Admission } from "../room/messages.ts";
import type { Visit } from "../site.ts";
import { tokensIn } from "./carried.ts";
import { expireTicket } from "./tickets.ts";

export interface Pass extends Admission {
  token: string;
}

export async function signPass({ keyring, room }: Visit, admission: Admission): Promise<Pass> {
  const { jti, iat, exp } = admission;
  const claims = { aud: passAudience(room.name), jti, iat, exp } satisfies PassClaims;
  return { token: await keyring.sign(claims), jti, iat, exp };
}

/** The first valid pass in the header or the cookies. */
export async function passOf(visit: Visit, graceMs = 0): Promise<Pass | undefined> {
  const { request, room, keyring, endedPasses, lifetime } = visit;
  for (const token of tokensIn(request, PASS_HEADER, room.passCookie)) {
    const verified = await keyring.verify(token);
    if (verified?.claims.aud !== passAudience(room.name)) continue;
    const { jti, iat = 0, exp = 0 } = verified.claims;
    const nowMs = Date.now();
    if (typeof jti !== "string" || nowMs >= exp * 1000 + graceMs) continue;
    const pass = { token, jti, iat, exp };
    if (!endedPasses.has(pass, nowMs, lifetime)) return pass;
  }
  return undefined;
}

export function givePass(visit: Visit, pass: Pass, headers: Headers): void {
  const { request, room } = visit;
  const seconds = pass.exp + Math.ceil((room.checkoutGraceMs - Date.now()) / 1000);
  headers.set(PASS_HEADER, pass.token);
  headers.append("set-cookie", cookie(request, room.passCookie, pass.token, seconds));
  expireTicket(visit, headers);
}

export function takePassBack(visit: Visit, headers: Headers): void {
  headers.append("set-cookie", cookie(visit.request, visit.room.passCookie, "", 0));
  expireTicket(visit, headers);
}
