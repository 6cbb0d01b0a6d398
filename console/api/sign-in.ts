// Starts and ends the console's session. A person's session is a cookie that scripts cannot read. A
// token is kept in sessionStorage, so that it survives a reload but not the closing of the tab.
import { FAILURE_PARAMETER, SIGN_IN_FAILURES } from "../../contracts/messages/sign-in.ts";
import { Client, Problem } from "./client.ts";
import type { Caller, Session } from "./session.ts";

const TOKEN_KEY = "surgegate-token";
const READERS = ["viewer", "operator", "finance"];
const UNKNOWN_TOKEN = "the admitter does not know this token";

/** Called when the admitter no longer accepts a session. */
type OnEnded = (why: string) => void;

const anonymous = new Client(undefined, () => {});

/** The host of the OpenID Connect provider, or null if only tokens sign in. */
export async function findProvider(): Promise<string | null> {
  return (await anonymous.get<{ provider: string | null }>("v1/sign-in")).provider;
}

export async function goToProvider(): Promise<void> {
  const page = location.origin + location.pathname + location.hash;
  location.assign((await anonymous.act<{ url: string }>("POST", "v1/sign-in", { page })).url);
}

/** Why the sign-in that led to this page failed. It is taken out of the address, so it shows once. */
export function takeSignInFailure(): string | null {
  const code = new URLSearchParams(location.search).get(FAILURE_PARAMETER);
  if (code === null) return null;
  history.replaceState(null, "", location.pathname + location.hash);
  return Object.entries(SIGN_IN_FAILURES).find(([known]) => known === code)?.[1] ?? null;
}

export async function tokenSession(token: string, onEnded: OnEnded): Promise<Session> {
  // `fetch` would throw on other characters in a header, and no valid token has them.
  if (!/^[!-~]+$/.test(token)) throw new Error(UNKNOWN_TOKEN);
  const unverifiedClient = new Client(token, () => {
    sessionStorage.removeItem(TOKEN_KEY);
    throw new Error(UNKNOWN_TOKEN);
  });
  const caller = await unverifiedClient.get<Caller>("v1/whoami");
  if (!caller.roles.some((role) => READERS.includes(role))) {
    throw new Error("the console needs a token with the role viewer, operator or finance");
  }
  sessionStorage.setItem(TOKEN_KEY, token);
  const client = new Client(token, () => {
    sessionStorage.removeItem(TOKEN_KEY);
    onEnded("the admitter no longer knows your token");
  });
  return { ...caller, client, isPerson: false };
}

/** The session that this tab had before it was loaded, if any. */
export async function resumeSession(
  hasProvider: boolean,
  onEnded: OnEnded,
): Promise<Session | null> {
  const token = sessionStorage.getItem(TOKEN_KEY);
  if (token !== null) return tokenSession(token, onEnded);
  if (!hasProvider) return null;
  try {
    const caller = await anonymous.get<Caller>("v1/whoami");
    const client = new Client(undefined, () => onEnded("your session has ended. Sign in again"));
    return { ...caller, client, isPerson: true };
  } catch (error) {
    if (error instanceof Problem && error.code === "unauthorized") return null;
    throw error;
  }
}

export async function endSession({ isPerson }: Session): Promise<void> {
  if (isPerson) await anonymous.act("POST", "v1/sign-out");
  sessionStorage.removeItem(TOKEN_KEY);
}
