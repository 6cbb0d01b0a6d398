// What a browser keeps after it has opened a link. The backend receives these cookies too, so they
// hold a token of our own in place of the invite.
import { INVITE_REFUSALS, type InviteRefusal } from "../../contracts/messages/visitor.ts";
import type { RequestContext } from "../context.ts";
import { cookiesNamed, deleteCookie, setCookie } from "../http/cookies.ts";
import type { Invitee } from "../room/messages.ts";
import { inviteKeysOf, type ValidInvite } from "./verify.ts";

const REFUSAL_COOKIE = "surgegate_link";
const REFUSAL_SECONDS = 600;
/** The cookie outlives the invite by this long, so that the page can say that it has expired. */
const SECONDS_AFTER_EXPIRY = 86_400;
const MAX_SECONDS = 400 * 86_400;

/** Why an invite link or the link in a QR code gave the visitor nothing. */
export type LinkRefusal = InviteRefusal | "transferExpired";

type InviteClaims = { aud: string; sub: string; lane?: string; exp: number; key: string };

const cookieName = ({ room }: RequestContext): string => `surgegate_invite_${room.name}`;
const audienceOf = ({ room }: RequestContext): string => `invite:${room.name}`;

export async function attachInvite(
  context: RequestContext,
  { invitee, exp, keyFingerprint: key }: ValidInvite,
  headers: Headers,
): Promise<void> {
  const { account: sub, lane } = invitee;
  const claims: InviteClaims = { aud: audienceOf(context), sub, lane, exp, key };
  const secondsLeft = Math.ceil(exp - Date.now() / 1000);
  setCookie(context.request, headers, {
    name: cookieName(context),
    domain: context.room.cookieDomain,
    value: await context.keyring.sign(claims),
    seconds: Math.min(MAX_SECONDS, secondsLeft + SECONDS_AFTER_EXPIRY),
  });
}

/** Whether the browser has kept anything from a link: an invite to this room, or a refusal. */
export function hasLinkCookie(context: RequestContext): boolean {
  const has = (name: string): boolean => cookiesNamed(context.request, name).length > 0;
  return has(cookieName(context)) || has(REFUSAL_COOKIE);
}

/** The invite that the browser has kept. It stops working when its key is removed. */
export async function inviteInCookie(
  context: RequestContext,
): Promise<Invitee | InviteRefusal | undefined> {
  // Of two cookies with one name, a browser sends the newer one last.
  const token = cookiesNamed(context.request, cookieName(context)).at(-1);
  if (token === undefined) return undefined;
  const verified = await context.keyring.verify(token);
  if (verified?.claims.aud !== audienceOf(context)) return "invalid";
  const { sub: account, lane, exp, key } = verified.claims as InviteClaims;
  const keys = await inviteKeysOf(context.env);
  if (!keys.some(({ fingerprint }) => fingerprint === key)) return "invalid";
  return Date.now() >= exp * 1000 ? "expired" : { account, lane };
}

/** Remembers why a link was refused, for the page that it redirects to, or forgets an earlier one. */
export function setLinkRefusal(
  request: Request,
  refusal: LinkRefusal | undefined,
  headers: Headers,
): void {
  if (refusal !== undefined) {
    setCookie(request, headers, { name: REFUSAL_COOKIE, value: refusal, seconds: REFUSAL_SECONDS });
  } else if (linkRefusalOf(request) !== undefined) {
    deleteCookie(request, headers, { name: REFUSAL_COOKIE });
  }
}

export function linkRefusalOf(request: Request): LinkRefusal | undefined {
  const [value] = cookiesNamed(request, REFUSAL_COOKIE);
  return value === "transferExpired" ? value : INVITE_REFUSALS.find((it) => it === value);
}
