import { PASS_HEADER, passAudience, type PassClaims } from "../../contracts/tokens/pass.ts";
import { deleteCookie, setCookie } from "../http/cookies.ts";
import type { Admission } from "../room/messages.ts";
import type { Visit } from "../site.ts";
import { validTokensIn } from "./carried.ts";
import { expireTicket } from "./ticket-cookie.ts";

export interface Pass extends Admission {
  token: string;
}

export async function signPass({ keyring, room }: Visit, admission: Admission): Promise<Pass> {
  const { jti, iat, exp } = admission;
  const claims = { aud: passAudience(room.name), jti, iat, exp } satisfies PassClaims;
  return { token: await keyring.sign(claims), jti, iat, exp };
}

async function readPass(visit: Visit, token: string, graceMs: number): Promise<Pass | undefined> {
  const { room, keyring, endedPasses, lifetime } = visit;
  const verified = await keyring.verify(token);
  if (verified?.claims.aud !== passAudience(room.name)) return undefined;
  const { jti, iat = 0, exp = 0 } = verified.claims;
  const nowMs = Date.now();
  if (typeof jti !== "string" || nowMs >= exp * 1000 + graceMs) return undefined;
  const pass = { token, jti, iat, exp };
  return endedPasses.has(pass, nowMs, lifetime) ? undefined : pass;
}

/** The valid pass in the header, or else the one in the cookies that lasts longest. */
export async function passOf(visit: Visit, graceMs = 0): Promise<Pass | undefined> {
  const names = { header: PASS_HEADER, cookie: visit.room.passCookie };
  const read = (token: string): Promise<Pass | undefined> => readPass(visit, token, graceMs);
  const passes = await validTokensIn(visit.request, names, read);
  return passes.toSorted((one, other) => other.exp - one.exp)[0];
}

export function givePass(visit: Visit, pass: Pass, headers: Headers): void {
  const { passCookie: name, cookieDomain: domain, checkoutGraceMs } = visit.room;
  const seconds = pass.exp + Math.ceil((checkoutGraceMs - Date.now()) / 1000);
  headers.set(PASS_HEADER, pass.token);
  setCookie(visit.request, headers, { name, domain, value: pass.token, seconds });
  expireTicket(visit, headers);
}

export function takePassBack(visit: Visit, headers: Headers): void {
  const { passCookie: name, cookieDomain: domain } = visit.room;
  deleteCookie(visit.request, headers, { name, domain });
  expireTicket(visit, headers);
}
