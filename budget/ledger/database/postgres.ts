import type { Socket } from "node:net";
import { PostgresDialect } from "kysely";
import { type Client, type ClientBase, Pool, TypeOverrides, types } from "pg";
import { SurgegateError } from "../../../contracts/errors.ts";
import { PostgresClient, postgresOptions } from "../../../service/stores/postgres.ts";
import type { ServerAccess } from "./server-access.ts";

// Every session sets these, whatever the server's defaults are. An asynchronous commit can be lost in
// a crash after Redis was allowed to spend against it. A stricter isolation level would fail the
// single statements that run outside `inTransaction`, which nothing retries.
const SESSION = ["synchronous_commit = on", "default_transaction_isolation = 'read committed'"];

/** The driver gives every BIGINT as a string. One that is too large for a number stays so, unrounded. */
function parseBigint(text: string): number | string {
  const number = Number(text);
  return Number.isSafeInteger(number) ? number : text;
}

async function refuseUnfitServer(client: ClientBase): Promise<void> {
  const { rows } = await client.query<{ encoding: string; is_standby: boolean }>(
    "select current_setting('server_encoding') as encoding, pg_is_in_recovery() as is_standby",
  );
  const { encoding, is_standby: isStandby } = rows[0] ?? {};
  // A pool would keep its connections to a standby, even after the name has moved to the primary.
  if (isStandby) {
    throw new SurgegateError("database_unusable", "database.url names a standby, not the primary");
  }
  // One id that the encoding lacks would stop its campaign's outbox from ever being booked.
  if (encoding !== "UTF8") {
    const message = `the database's encoding is ${encoding}; create it with ENCODING 'UTF8'`;
    throw new SurgegateError("database_unusable", message);
  }
}

// Without timeouts, a query to a server that has vanished hangs for many minutes, and a ledger that
// freezes inside a transaction holds the lock on the books for ever. The server does not notice that
// a client has left while its session waits for a lock, so that wait is limited too.
async function setTimeouts(client: ClientBase, socketTimeoutMs: number): Promise<void> {
  const socket = (client as Client).connection.stream as Socket;
  socket.setTimeout(socketTimeoutMs, () => socket.destroy(new Error("the database went silent")));
  const limitMs = 2 * socketTimeoutMs;
  await client.query(
    `set idle_in_transaction_session_timeout = ${limitMs}; set lock_timeout = ${limitMs}`,
  );
}

export function postgresDialect(access: ServerAccess): PostgresDialect {
  const { url, tls, password, socketTimeoutMs } = access;
  const parsers = new TypeOverrides();
  parsers.setTypeParser(types.builtins.INT8, parseBigint);

  const pool = new Pool({
    ...postgresOptions(url, tls),
    // The driver calls the function only if the server asks for a password.
    password: () => {
      if (password !== undefined) return password;
      const message = "PostgreSQL asks for a password: set SURGEGATE_DATABASE_PASSWORD";
      throw new SurgegateError("bad_secret", message);
    },
    Client: PostgresClient,
    types: parsers,
    // oxlint-disable-next-line typescript/no-misused-promises -- The pool awaits it, whatever its type says.
    onConnect: async (client) => {
      if (socketTimeoutMs) await setTimeouts(client, socketTimeoutMs);
      await client.query(SESSION.map((setting) => `set ${setting}`).join("; "));
      await refuseUnfitServer(client);
    },
  });
  // The pool has already dropped the idle connection that failed, and opens another when it needs one.
  pool.on("error", () => {});
  return new PostgresDialect({ pool });
}
