import { join } from "node:path";
import { Kysely } from "kysely";
import type { DatabaseConfig } from "../../../contracts/config/stores.ts";
import type { Secrets } from "../../../service/secrets.ts";
import { mysqlDialect } from "./mysql.ts";
import { sqliteDialect } from "../../../service/sqlite-dialect.ts";
import type { Database, Dialect } from "./tables.ts";

export function sqliteFile(dataDir: string): string {
  return join(dataDir, "ledger.sqlite");
}

/**
 * Connects at the first query. A MySQL connection that is silent for `socketTimeoutMs` is dropped.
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
  const password = secrets?.optional("SURGEGATE_DATABASE_PASSWORD");
  return {
    db: new Kysely({ dialect: mysqlDialect(config, password, socketTimeoutMs) }),
    dialect: "mysql",
  };
}
