import type { StoreTls } from "../../../service/stores/tls.ts";

/** What the ledger needs to connect to a database server. */
export interface ServerAccess {
  url: string;
  password: string | undefined;
  tls: StoreTls | undefined;
  /** A connection that is silent for this long is dropped. */
  socketTimeoutMs: number | undefined;
}
