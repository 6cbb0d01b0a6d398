import { join } from "node:path";
import { Kysely } from "kysely";
import { type DatabaseConfig, sqlServerOf } from "../../../contracts/config/stores.ts";
import type { Secrets } from "../../../service/secrets.ts";
import { sqliteDialect } from "../../../service/sqlite-dialect.ts";
import { storeTls } from "../../../service/stores/tls.ts";
import { mysqlDialect } from "./mysql.ts";
import { postgresDialect } from "./postgres.ts";
import type { Database, Dialect } from "./tables.ts";

export function sqliteFile(dataDir: string): string {
  return join(dataDir, "ledger.sqlite");
}

/**
 * Connects at the first query. A connection to a server that is silent for `socketTimeoutMs` is dropped.
 */
export function openDatabase(
  config: DatabaseConfig | undefined,
  dataDir: string,
  secrets?: Secrets,
  socketTimeoutMs?: number,
): { db: Database; dialect: Dialect } {
  if (config === undefined) {
    return { db: new Kysely({ dialect: sqliteDialect(sqliteFile(dataDir)) }), dialect: "sqlite" };
  }
  const access = {
    url: config.url,
    password: secrets?.optional("SURGEGATE_DATABASE_PASSWORD"),
    tls: storeTls("DATABASE", secrets, config.tls),
    socketTimeoutMs,
  };
  const dialect = sqlServerOf(config.url);
  const connect = { mysql: mysqlDialect, postgres: postgresDialect }[dialect];
  return { db: new Kysely({ dialect: connect(access) }), dialect };
}
