import { createContext } from "preact";
import { useContext } from "preact/hooks";
import { invariant } from "../../contracts/errors.ts";
import type { Client } from "./client.ts";

export interface Caller {
  name: string;
  /** The roles decide only which controls are shown. The servers enforce them. */
  roles: string[];
}

export interface Session extends Caller {
  client: Client;
  /** True after a sign-in by OpenID Connect, and false with a token. */
  isPerson: boolean;
}

export const SessionContext = createContext<Session | null>(null);

export function useSession(): Session {
  const session = useContext(SessionContext);
  invariant(session !== null, "a page was shown before sign-in");
  return session;
}
