import type { Socket } from "node:net";
import { MysqlDialect, type MysqlPool } from "kysely";
import type { PoolConnection } from "mysql2";
import { mysqlOptions } from "../../../service/stores/mysql.ts";
import type { ServerAccess } from "./server-access.ts";

// Every session sets these, whatever the server's defaults are. The driver escapes with
// backslashes, which some SQL modes turn off. TiDB takes locks and honours READ COMMITTED only in
// pessimistic mode. MySQL rejects that last setting and does not need it, so errors are ignored.
const SESSION = ["sql_mode = 'STRICT_ALL_TABLES', autocommit = 1", "tidb_txn_mode = 'pessimistic'"];

function setUpSession(connection: PoolConnection): void {
  for (const setting of SESSION) connection.query(`set session ${setting}`, () => {});
}

// Without timeouts, a query to a server that has vanished hangs for many minutes, and a ledger that
// freezes inside a transaction holds the lock on the books for hours.
function setTimeouts(connection: PoolConnection, socketTimeoutMs: number): void {
  const { stream } = connection as unknown as { stream: Socket };
  stream.setTimeout(socketTimeoutMs, () => stream.destroy(new Error("the database went silent")));
  connection.query(
    "set session wait_timeout = ?",
    [Math.ceil((2 * socketTimeoutMs) / 1000)],
    () => {},
  );
}

export function mysqlDialect({ url, tls, password, socketTimeoutMs }: ServerAccess): MysqlDialect {
  async function openPool(): Promise<MysqlPool> {
    const { createPool } = await import("mysql2");
    const pool = createPool({
      ...mysqlOptions(url, tls),
      ...(password && { password }),
      charset: "utf8mb4",
      // This returns a BIGINT that is too large for a number as a string, and does not round it.
      supportBigNumbers: true,
      connectTimeout: 3000,
    });
    pool.on("connection", setUpSession);
    if (socketTimeoutMs) {
      pool.on("connection", (connection) => setTimeouts(connection, socketTimeoutMs));
    }
    return pool;
  }
  return new MysqlDialect({ pool: openPool });
}
