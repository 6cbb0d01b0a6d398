// An invite is an HS256 JWT whose `kid` names one of SURGEGATE_INVITE_KEYS, so that an operator's
// backend can mint one with any JWT library. client/invites.ts mirrors this file.
import { SignJWT } from "jose";
import { SurgegateError } from "../errors.ts";
import type { SigningKeys } from "./keys.ts";

export { parseInviteKeys } from "./keys.ts";

export const INVITE_HEADER = "Surgegate-Invite";
export const INVITE_PARAMETER = "surgegate_invite";

/** Envoy puts this in front of the path of an invite link that has not come through the Worker. */
export const INVITE_LINK_PREFIX = "/.surgegate/invite";

const MAX_ACCOUNT_LENGTH = 256;

export interface Invitation {
  room: string;
  /** Whatever names one person in the operator's system. An account has one place in the line. */
  account: string;
  lane?: string;
  expiresAtMs: number;
}

export async function mintInvite([key]: SigningKeys, invitation: Invitation): Promise<string> {
  const { room, account, lane, expiresAtMs } = invitation;
  if (account.trim() === "" || account.length > MAX_ACCOUNT_LENGTH) {
    throw new SurgegateError("bad_account", `an account has 1 to ${MAX_ACCOUNT_LENGTH} characters`);
  }
  return new SignJWT({ aud: room, sub: account, exp: Math.ceil(expiresAtMs / 1000), lane })
    .setProtectedHeader({ alg: "HS256", kid: key.id })
    .sign(new TextEncoder().encode(key.secret));
}

/** The page's URL with the invite added. The rest of its query is kept as it was written. */
export function inviteLink(pageUrl: string, invite: string): string {
  const url = new URL(pageUrl);
  url.search += `${url.search === "" ? "" : "&"}${INVITE_PARAMETER}=${invite}`;
  return url.href;
}
