import { join } from "node:path";
import { Kysely, MysqlDialect, type MysqlPool } from "kysely";
import type { DatabaseConfig } from "../../contracts/config/stores.ts";
import type { Secrets } from "../../service/secrets.ts";
import { sqliteDialect } from "./sqlite.ts";
import type { Database, Dialect } from "./tables.ts";

function mysqlDialect({ url, tls }: DatabaseConfig, secrets: Secrets | undefined): MysqlDialect {
  const password = secrets?.optional("SURGEGATE_DATABASE_PASSWORD");
  const pool = async (): Promise<MysqlPool> => {
    const { createPool } = await import("mysql2");
    return createPool({
      uri: url,
      ...(password && { password }),
      ...(tls && { ssl: { verifyIdentity: true } }),
      charset: "utf8mb4",
      // A BIGINT that a number cannot hold then comes as a string, instead of rounded.
      supportBigNumbers: true,
      connectTimeout: 3000,
      keepAliveInitialDelay: 5000,
    });
  };
  return new MysqlDialect({ pool });
}

export function sqliteFile(dataDir: string): string {
  return join(dataDir, "ledger.sqlite");
}

/** Connects at the first query. */
export function openDatabase(
  config: DatabaseConfig | undefined,
  dataDir: string,
  secrets?: Secrets,
): { db: Database; dialect: Dialect } {
  if (config === undefined) {
    return { db: new Kysely({ dialect: sqliteDialect(sqliteFile(dataDir)) }), dialect: "sqlite" };
  }
  return { db: new Kysely({ dialect: mysqlDialect(config, secrets) }), dialect: "mysql" };
}
