// Read-only checks of Redis and the database, for `surgegate doctor`.
import { existsSync } from "node:fs";
import { type MissingPermissions, missingPermissions, RedisConnection } from "../store/index.ts";
import type { Config } from "../../contracts/config/config.ts";
import { SurgegateError } from "../../contracts/errors.ts";
import { createLogger } from "../../service/log.ts";
import type { Secrets } from "../../service/secrets.ts";
import { appliedMigrations, MIGRATIONS } from "./database/migrate.ts";
import { openDatabase, sqliteFile } from "./database/open.ts";

interface Stores {
  config: Pick<Config, "redis" | "database">;
  secrets: Secrets;
}

async function withRedis<Result>(
  { config, secrets }: Stores,
  work: (redis: RedisConnection) => Promise<Result>,
): Promise<Result> {
  const redis = new RedisConnection({
    config: config.redis,
    secrets,
    log: createLogger("probe", "silent"),
  });
  try {
    await redis.firstAttempt();
    if (!redis.isReady) {
      throw new SurgegateError("unreachable", `Redis is out of reach: ${redis.failure}`);
    }
    return await work(redis);
  } finally {
    redis.close();
  }
}

/** The master's INFO. */
export async function redisInfo(stores: Stores): Promise<Record<string, string>> {
  const info = await withRedis(stores, (redis) => redis.info());
  const fields = info.matchAll(/^(\w+):(.*)$/gm);
  return Object.fromEntries([...fields].map(([, name = "", value = ""]) => [name, value]));
}

/** The permissions that the master's ACL denies to the configured user. */
export function redisRights(stores: Stores & { config: Config }): Promise<MissingPermissions> {
  return withRedis(stores, (redis) => missingPermissions(redis, stores.config));
}

/** The migrations that the database lacks, and those that only a later release knows. */
export async function migrationState({
  config,
  dataDir,
  secrets,
}: Stores & { dataDir: string }): Promise<{ pending: string[]; unknown: string[] }> {
  let applied: string[] = [];
  if (config.database !== undefined || existsSync(sqliteFile(dataDir))) {
    const { db, dialect } = openDatabase(config.database, dataDir, secrets);
    applied = await appliedMigrations(db, dialect).finally(() => db.destroy());
  }
  return {
    pending: MIGRATIONS.filter((name) => !applied.includes(name)),
    unknown: applied.filter((name) => !MIGRATIONS.includes(name)),
  };
}
