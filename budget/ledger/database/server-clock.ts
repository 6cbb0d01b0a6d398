import { type RawBuilder, sql } from "kysely";
import type { Database, Dialect } from "./tables.ts";

/** The database server's clock, under the name that messages give it. SQLite has none of its own. */
export function serverClock(db: Database, dialect: Dialect): Record<string, () => Promise<number>> {
  async function timeMs(seconds: RawBuilder<unknown>): Promise<number> {
    const { rows } = await sql<{ seconds: unknown }>`select ${seconds} as seconds`.execute(db);
    return Math.round(Number(rows[0]?.seconds) * 1000);
  }
  return {
    sqlite: {},
    mysql: { MySQL: () => timeMs(sql`unix_timestamp()`) },
    postgres: { PostgreSQL: () => timeMs(sql`extract(epoch from clock_timestamp())`) },
  }[dialect];
}
