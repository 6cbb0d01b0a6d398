// Mints invites in your backend. It needs only Web Crypto, which Node, Deno, Bun and Workers have.
// Never call it in a browser or an app, because whoever has the keys can invite anyone.

export interface InviteOptions {
  /** The value of `SURGEGATE_INVITE_KEYS`: `id:secret,id:secret`. The first key signs. */
  keys: string | undefined;
  room: string;
  /** Names one person in your system. An account has one place in the line. */
  account: string;
  /** One of the room's `lanes`. Without it the visitor waits in the main lane. */
  lane?: string;
  /** The time by which the visitor must have joined the line. */
  expiresAt: Date;
}

const KEY = /^([\w-]{1,32}):(.{32,})$/;

const encoder = new TextEncoder();

function base64url(bytes: Uint8Array): string {
  const base64 = btoa(String.fromCharCode(...bytes));
  return base64.replace(/\+/g, "-").replace(/\//g, "_").replace(/=/g, "");
}

const encodeJson = (value: object): string => base64url(encoder.encode(JSON.stringify(value)));

/**
 * An invite, for the `Surgegate-Invite` header or for `inviteLink`. It throws a `TypeError` if an
 * option is wrong.
 *
 * @example
 * const invite = await createInvite({ keys, room: "sale", account: user.id, expiresAt });
 */
export async function createInvite(options: InviteOptions): Promise<string> {
  const { keys, room, account, lane, expiresAt } = options;
  const [, kid, secret] = KEY.exec(keys?.split(",")[0]?.trim() ?? "") ?? [];
  if (secret === undefined) {
    throw new TypeError('keys must be "id:secret", with a secret of at least 32 characters');
  }
  if (!room || !account) throw new TypeError("room and account must not be empty");
  const exp = Math.ceil(expiresAt instanceof Date ? expiresAt.getTime() / 1000 : NaN);
  if (Number.isNaN(exp)) throw new TypeError("expiresAt must be a valid Date");

  const claims = { aud: room, sub: account, exp, lane };
  const signed = `${encodeJson({ alg: "HS256", kid })}.${encodeJson(claims)}`;
  const hmac = { name: "HMAC", hash: "SHA-256" };
  const key = await crypto.subtle.importKey("raw", encoder.encode(secret), hmac, false, ["sign"]);
  const signature = await crypto.subtle.sign("HMAC", key, encoder.encode(signed));
  return `${signed}.${base64url(new Uint8Array(signature))}`;
}

/** The page's URL with the invite added. The rest of its query is kept as it was written. */
export function inviteLink(pageUrl: string | URL, invite: string): string {
  const url = new URL(pageUrl);
  url.search += `${url.search === "" ? "" : "&"}surgegate_invite=${invite}`;
  return url.href;
}
