import type { Socket } from "node:net";
import { MysqlDialect, type MysqlPool } from "kysely";
import type { PoolConnection } from "mysql2";
import type { DatabaseConfig } from "../../../contracts/config/stores.ts";

// Whatever the server's own defaults are. The driver escapes with backslashes, which a mode can turn
// off. And TiDB takes locks and reads what is committed only in its pessimistic mode: MySQL refuses
// that setting, and needs none.
const SESSION = ["sql_mode = 'STRICT_ALL_TABLES', autocommit = 1", "tidb_txn_mode = 'pessimistic'"];

function setUpSession(connection: PoolConnection): void {
  for (const setting of SESSION) connection.query(`set session ${setting}`, () => {});
}

// Without these, a server that vanishes holds a query for many minutes, and a ledger that freezes in
// a transaction holds the books' lock for hours.
function setTimeouts(connection: PoolConnection, socketTimeoutMs: number): void {
  const { stream } = connection as unknown as { stream: Socket };
  stream.setTimeout(socketTimeoutMs, () => stream.destroy(new Error("the database went silent")));
  connection.query(
    "set session wait_timeout = ?",
    [Math.ceil((2 * socketTimeoutMs) / 1000)],
    () => {},
  );
}

export function mysqlDialect(
  { url, tls }: DatabaseConfig,
  password: string | undefined,
  socketTimeoutMs: number | undefined,
): MysqlDialect {
  async function openPool(): Promise<MysqlPool> {
    const { createPool } = await import("mysql2");
    const pool = createPool({
      uri: url,
      ...(password && { password }),
      ...(tls && { ssl: { verifyIdentity: true } }),
      charset: "utf8mb4",
      // A BIGINT that a number cannot hold then comes as a string, instead of rounded.
      supportBigNumbers: true,
      connectTimeout: 3000,
    });
    pool.on("connection", setUpSession);
    if (socketTimeoutMs)
      pool.on("connection", (connection) => setTimeouts(connection, socketTimeoutMs));
    return pool;
  }
  return new MysqlDialect({ pool: openPool });
}
