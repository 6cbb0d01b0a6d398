import {
  NO_NETWORK,
  PASS_HEADER,
  passAudience,
  type PassClaims,
} from "../../contracts/tokens/pass.ts";
import type { RequestContext } from "../context.ts";
import { cookiesNamed, deleteCookie, setCookie } from "../http/cookies.ts";
import { passNetworkOf } from "../http/pass-network.ts";
import type { Admission } from "../room/messages.ts";
import { validTokensIn } from "./read-tokens.ts";
import { expireTicket } from "./tickets.ts";

export interface Pass extends Admission {
  token: string;
  /** The network that the pass was signed for. */
  net: number;
}

export async function signPass(
  { keyring, room, request }: RequestContext,
  admission: Admission,
  net = passNetworkOf(request),
): Promise<Pass> {
  const { jti, iat, exp } = admission;
  const claims = { aud: passAudience(room.name), jti, iat, exp, net } satisfies PassClaims;
  return { token: await keyring.sign(claims), jti, iat, exp, net };
}

async function readPass(
  context: RequestContext,
  token: string,
  acceptAfterExpiryMs: number,
): Promise<Pass | undefined> {
  const { request, room, keyring, endedPasses, roamingPasses, background } = context;
  const verified = await keyring.verify(token);
  if (verified?.claims.aud !== passAudience(room.name)) return undefined;
  const { jti, iat = 0, exp = 0, net = NO_NETWORK } = verified.claims as Partial<PassClaims>;
  const nowMs = Date.now();
  if (typeof jti !== "string" || nowMs >= exp * 1000 + acceptAfterExpiryMs) return undefined;
  const pass = { token, jti, iat, exp, net };
  if (endedPasses.has(pass, nowMs, background)) return undefined;
  const network = passNetworkOf(request);
  if (network === net || network === NO_NETWORK) return pass;
  return roamingPasses.use(pass, network, nowMs, background) ? pass : undefined;
}

/** Whether the request has anything that `passOf` would check. */
export function carriesPass({ request, room }: RequestContext): boolean {
  return request.headers.has(PASS_HEADER) || cookiesNamed(request, room.passCookie).length > 0;
}

/** The valid pass in the header, or else the one in the cookies that lasts longest. */
export async function passOf(
  context: RequestContext,
  acceptAfterExpiryMs = 0,
): Promise<Pass | undefined> {
  const names = { header: PASS_HEADER, cookie: context.room.passCookie };
  const read = (token: string): Promise<Pass | undefined> =>
    readPass(context, token, acceptAfterExpiryMs);
  const passes = await validTokensIn(context.request, names, read);
  if (passes.length > 1) passes.sort((one, other) => other.exp - one.exp);
  return passes[0];
}

export function attachPass(context: RequestContext, pass: Pass, headers: Headers): void {
  const { passCookie: name, cookieDomain: domain, checkoutGraceMs } = context.room;
  const seconds = pass.exp + Math.ceil((checkoutGraceMs - Date.now()) / 1000);
  headers.set(PASS_HEADER, pass.token);
  setCookie(context.request, headers, { name, domain, value: pass.token, seconds });
  expireTicket(context, headers);
}

export function clearPass(context: RequestContext, headers: Headers): void {
  const { passCookie: name, cookieDomain: domain } = context.room;
  deleteCookie(context.request, headers, { name, domain });
  expireTicket(context, headers);
}
