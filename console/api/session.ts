import { createContext } from "preact";
import { useContext } from "preact/hooks";
import { invariant } from "../../contracts/errors.ts";
import type { Client } from "./client.ts";

export interface Caller {
  name: string;
  /** They choose what the page offers. The servers decide what is allowed. */
  roles: string[];
}

export interface Session extends Caller {
  client: Client;
}

export const SessionContext = createContext<Session | null>(null);

export function useSession(): Session {
  const session = useContext(SessionContext);
  invariant(session !== null, "a page was shown before sign-in");
  return session;
}
