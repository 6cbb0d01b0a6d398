// Looks at the stores for `surgegate doctor`, and changes nothing.
import { existsSync } from "node:fs";
import { RedisConnection } from "../budget-sidecar/redis/index.ts";
import type { Config } from "../contracts/config/config.ts";
import { SurgegateError } from "../contracts/errors.ts";
import { createLogger } from "../service/log.ts";
import type { Secrets } from "../service/secrets.ts";
import { appliedMigrations, MIGRATIONS } from "./database/migrations.ts";
import { openDatabase, sqliteFile } from "./database/open.ts";

interface Stores {
  config: Pick<Config, "redis" | "database">;
  secrets: Secrets;
}

/** The master's INFO. */
export async function redisInfo({ config, secrets }: Stores): Promise<Record<string, string>> {
  const redis = new RedisConnection({
    config: config.redis,
    secrets,
    log: createLogger("probe", "silent"),
  });
  try {
    await redis.firstAttempt();
    if (!redis.isReady)
      throw new SurgegateError("unreachable", `Redis is out of reach: ${redis.failure}`);
    const fields = (await redis.info()).matchAll(/^(\w+):(.*)$/gm);
    return Object.fromEntries([...fields].map(([, name = "", value = ""]) => [name, value]));
  } finally {
    redis.close();
  }
}

/** The migrations that the database lacks, and those that only a later release knows. */
export async function migrationState({
  config,
  dataDir,
  secrets,
}: Stores & { dataDir: string }): Promise<{ pending: string[]; unknown: string[] }> {
  let applied: string[] = [];
  if (config.database !== undefined || existsSync(sqliteFile(dataDir))) {
    const { db } = openDatabase(config.database, dataDir, secrets);
    applied = await appliedMigrations(db).finally(() => db.destroy());
  }
  return {
    pending: MIGRATIONS.filter((name) => !applied.includes(name)),
    unknown: applied.filter((name) => !MIGRATIONS.includes(name)),
  };
}
