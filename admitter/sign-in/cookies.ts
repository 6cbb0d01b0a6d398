// The cookies of sign-in. Over HTTPS each has the prefix `__Host-`, with which a browser lets no
// other subdomain set it.
import type { Context } from "hono";
import { getCookie, setCookie } from "hono/cookie";

const COOKIES = {
  session: { name: "surgegate-session", sameSite: "Strict" },
  // This one must come along when the provider sends the browser back, which Strict would prevent.
  attempt: { name: "surgegate-sign-in", sameSite: "Lax" },
  signedOut: { name: "surgegate-signed-out", sameSite: "Strict" },
} as const;

type CookieKind = keyof typeof COOKIES;

export interface SignInCookie {
  value: string;
  /** False only for a console that is opened over plain HTTP on loopback. */
  isSecure: boolean;
}

export function readCookie(c: Context, kind: CookieKind): SignInCookie | undefined {
  const secure = getCookie(c, COOKIES[kind].name, "host");
  const value = secure ?? getCookie(c, COOKIES[kind].name);
  return value === undefined ? undefined : { value, isSecure: secure !== undefined };
}

/** Without `maxAge`, in seconds, the cookie lasts until the browser is closed. */
export function writeCookie(
  c: Context,
  kind: CookieKind,
  { value, isSecure }: SignInCookie,
  maxAge?: number,
): void {
  const { name, sameSite } = COOKIES[kind];
  const prefix = isSecure ? "host" : undefined;
  setCookie(c, name, value, { httpOnly: true, path: "/", sameSite, maxAge, prefix });
}

export function clearCookie(c: Context, kind: CookieKind, isSecure: boolean): void {
  writeCookie(c, kind, { value: "", isSecure }, 0);
}
