import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Client } from "../api/client.ts";
import { type Caller, type Session, SessionContext } from "../api/session.ts";
import { Shell } from "./shell.tsx";
import { SignIn } from "./sign-in.tsx";

/** The token is in sessionStorage, so that it survives a reload but not the closing of the tab. */
const TOKEN_KEY = "surgegate-token";
const READERS = ["viewer", "operator", "finance"];
const UNKNOWN_TOKEN = "the admitter does not know this token";

export function App(): VNode | null {
  const [session, setSession] = useState<Session | null>(null);
  const [saved, setSaved] = useState(() => sessionStorage.getItem(TOKEN_KEY));
  const [signOutReason, setSignOutReason] = useState<string | null>(null);

  const signOut = (why: string | null): void => {
    sessionStorage.removeItem(TOKEN_KEY);
    setSignOutReason(why);
    setSession(null);
  };

  const signIn = async (token: string): Promise<void> => {
    setSignOutReason(null);
    // `fetch` would throw on other characters in a header, and no valid token has them.
    if (!/^[!-~]+$/.test(token)) throw new Error(UNKNOWN_TOKEN);
    const unverifiedClient = new Client(token, () => {
      throw new Error(UNKNOWN_TOKEN);
    });
    const caller = await unverifiedClient.get<Caller>("v1/whoami");
    if (!caller.roles.some((role) => READERS.includes(role))) {
      throw new Error("the console needs a token with the role viewer, operator or finance");
    }
    sessionStorage.setItem(TOKEN_KEY, token);
    const client = new Client(token, () => signOut("the admitter no longer knows your token"));
    setSession({ ...caller, client });
  };

  useEffect(() => {
    if (saved === null) return;
    void signIn(saved)
      // The token is kept, since the admitter may only be restarting.
      .catch((error: Error) => setSignOutReason(error.message))
      .finally(() => setSaved(null));
  }, [saved]);

  if (session === null)
    return saved === null ? <SignIn why={signOutReason} signIn={signIn} /> : null;
  return (
    <SessionContext.Provider value={session}>
      <Shell onSignOut={() => signOut(null)} />
    </SessionContext.Provider>
  );
}
