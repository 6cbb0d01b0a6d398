import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { messageOf } from "../../contracts/errors.ts";
import { type Session, SessionContext } from "../api/session.ts";
import {
  endSession,
  findProvider,
  resumeSession,
  takeSignInFailure,
  tokenSession,
} from "../api/sign-in.ts";
import { Shell } from "./shell.tsx";
import { SignIn } from "./sign-in.tsx";
import { forgetQueries } from "./use-query.ts";

export function App(): VNode | null {
  const [session, setSession] = useState<Session | null>(null);
  const [isStarting, setStarting] = useState(true);
  const [provider, setProvider] = useState<string | null>(null);
  const [why, setWhy] = useState(takeSignInFailure);

  const leave = (reason: string | null): void => {
    setWhy(reason);
    setSession(null);
  };

  const signIn = async (token: string): Promise<void> => {
    setWhy(null);
    setSession(await tokenSession(token, leave));
  };

  const signOut = async (ending: Session): Promise<void> => {
    await endSession(ending);
    forgetQueries();
    leave(null);
  };

  useEffect(() => {
    const start = async (): Promise<void> => {
      const found = await findProvider();
      setProvider(found);
      setSession(await resumeSession(found !== null, leave));
    };
    void start()
      .catch((error: unknown) => setWhy(messageOf(error)))
      .finally(() => setStarting(false));
  }, []);

  if (session === null) {
    return isStarting ? null : <SignIn provider={provider} why={why} signIn={signIn} />;
  }
  return (
    <SessionContext.Provider value={session}>
      <Shell onSignOut={() => signOut(session)} />
    </SessionContext.Provider>
  );
}
