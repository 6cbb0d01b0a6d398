// How the ledger and reconciliation connect to PostgreSQL.
import { Client, type ClientConfig } from "pg";
import { parseIntoClientConfig } from "pg-connection-string";
import type { StoreTls } from "./tls.ts";

const CONNECT_TIMEOUT_MS = 10_000;

/** In PostgreSQL's own clients, these modes accept a certificate that names another server. */
const WEAK_SSL_MODES = ["allow", "prefer", "require", "verify-ca"];

export function postgresOptions(uri: string, tls: StoreTls | undefined): ClientConfig {
  const url = new URL(uri);
  if (WEAK_SSL_MODES.includes(url.searchParams.get("sslmode") ?? "")) {
    url.searchParams.set("sslmode", "verify-full");
  }
  // The URL is parsed here because the driver would let it overwrite every other option.
  const inUrl = parseIntoClientConfig(url.href);
  const filesInUrl = typeof inUrl.ssl === "object" ? inUrl.ssl : {};
  return {
    fallback_application_name: "surgegate",
    keepAlive: true,
    keepAliveInitialDelayMillis: 30_000,
    ...inUrl,
    ...(tls && { ssl: { ...filesInUrl, ...tls, rejectUnauthorized: true } }),
  };
}

/** A client that gives up on connecting, and whose failure neither ends the process nor leaks a socket. */
export class PostgresClient extends Client {
  constructor(options: ClientConfig = {}) {
    // A pool hides the password from copies of its options. The timeout is not among those options,
    // because there it would also limit the wait for a free connection.
    super({ ...options, password: options.password, connectionTimeoutMillis: CONNECT_TIMEOUT_MS });
    // The query in progress, or the next one, receives the error too.
    this.on("error", () => {});
    // After a sign-in that fails on our side, the driver leaves the socket open. Retries would then
    // use up the server's connections.
    this.connection.on("error", () => this.connection.stream.destroy());
  }
}
