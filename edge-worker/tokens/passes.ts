import {
  MAX_PASS_COOKIES,
  PASS_HEADER,
  passAudience,
  type PassClaims,
} from "../../contracts/tokens/pass.ts";
import { cookie, cookiesNamed } from "../http/cookies.ts";
import type { Admission } from "../room/messages.ts";
import type { Visit } from "../site.ts";
import { expireTicket } from "./tickets.ts";

export interface Pass extends Admission {
  token: string;
}

export async function signPass({ keyring, room }: Visit, admission: Admission): Promise<Pass> {
  const { jti, iat, exp } = admission;
  const claims = { aud: passAudience(room.name), jti, iat, exp } satisfies PassClaims;
  return { token: await keyring.sign(claims), jti, iat, exp };
}

async function verifyPass(visit: Visit, token: string, graceMs: number): Promise<Pass | undefined> {
  const verified = await visit.keyring.verify(token);
  if (verified === undefined) return undefined;
  const { aud, jti, iat = 0, exp = 0 } = verified.claims;
  if (aud !== passAudience(visit.room.name) || typeof jti !== "string") return undefined;
  if (Date.now() >= exp * 1000 + graceMs) return undefined;
  const pass = { token, jti, iat, exp };
  return visit.endedPasses.has(pass, visit.lifetime) ? undefined : pass;
}

/** The first valid pass in the header or the cookies. */
export async function passOf(visit: Visit, graceMs = 0): Promise<Pass | undefined> {
  const { request, room } = visit;
  const header = request.headers.get(PASS_HEADER);
  const fromHeader = header === null ? undefined : await verifyPass(visit, header, graceMs);
  if (fromHeader !== undefined) return fromHeader;
  for (const token of cookiesNamed(request, room.passCookie).slice(0, MAX_PASS_COOKIES)) {
    const pass = await verifyPass(visit, token, graceMs);
    if (pass !== undefined) return pass;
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
