import { type Insertable, PostgresAdapter, sql } from "kysely";
import { chunksOf } from "./chunks.ts";
import type { Database, Tables } from "./tables.ts";

const PRIMARY_KEYS = {
  ledger_counters: ["campaign", "name"],
  ledger_draw_totals: ["campaign", "user_id"],
  ledger_restores: ["number"],
  ledger_rewards: ["campaign", "transaction_sn"],
} as const satisfies { [Table in keyof Tables]?: (keyof Tables[Table])[] };

type Table = keyof typeof PRIMARY_KEYS;

/**
 * Inserts whole rows, each in place of any row with its primary key. No two of them may share a key,
 * which PostgreSQL refuses.
 */
export async function upsert<Name extends Table>(
  db: Database,
  name: Name,
  rows: readonly Tables[Name][],
): Promise<void> {
  const table: Table = name;
  for (const chunk of chunksOf<Insertable<Tables[Table]>>(rows)) {
    if (!(db.getExecutor().adapter instanceof PostgresAdapter)) {
      await db.replaceInto(table).values(chunk).execute();
      continue;
    }
    const key: readonly string[] = PRIMARY_KEYS[table];
    const others = Object.keys(chunk[0] ?? {}).filter((column) => !key.includes(column));
    const newValues = others.map((column) => [column, sql.ref(`excluded.${column}`)] as const);
    await db
      .insertInto(table)
      .values(chunk)
      .onConflict((conflict) =>
        conflict.columns(PRIMARY_KEYS[table]).doUpdateSet(Object.fromEntries(newValues)),
      )
      .execute();
  }
}
