// The schema of the books. A released migration never changes. MySQL cannot roll back a schema
// change, so each migration is a single statement that can safely run again after a crash.
import { randomUUID } from "node:crypto";
import { type Kysely, type RawBuilder, sql } from "kysely";
import { messageOf } from "../../../contracts/errors.ts";
import type { Dialect } from "./tables.ts";

/**
 * A text type that is compared and sorted byte for byte. MySQL's `utf8mb4_bin` would ignore trailing
 * spaces, and PostgreSQL's default collation usually sorts as a dictionary does.
 */
function textType(dialect: Dialect, length: number): RawBuilder<unknown> {
  const mysql = `varchar(${length}) character set utf8mb4 collate utf8mb4_0900_bin`;
  return sql.raw({ sqlite: "text", mysql, postgres: 'text collate "C"' }[dialect]);
}

type Step = (db: Kysely<unknown>) => Promise<void>;

export function migrationSteps(dialect: Dialect): Record<string, Step> {
  const isMysql = dialect === "mysql";
  const [word, id, counter] = [64, 128, 191].map((length) => textType(dialect, length));
  const json = sql.raw(isMysql ? "mediumtext character set utf8mb4" : "text");
  const int = sql.raw(dialect === "sqlite" ? "integer" : "bigint");
  // PostgreSQL has no REPLACE, and needs none, because it rolls back a migration that was interrupted.
  const replace = sql.raw(dialect === "postgres" ? "insert" : "replace");
  // In PostgreSQL any error aborts the transaction, so a step that has run before must not raise one.
  const ifNotExists = sql.raw(dialect === "postgres" ? "if not exists" : "");
  const run =
    (statement: RawBuilder<unknown>): Step =>
    async (db) => {
      await statement.execute(db);
    };
  const index =
    (name: string, table: string, columns: string[], postgresWhere?: RawBuilder<boolean>): Step =>
    async (db) => {
      let statement = db.schema.createIndex(name).on(table).columns(columns);
      if (dialect === "postgres") {
        statement = statement.ifNotExists();
        if (postgresWhere) statement = statement.where(postgresWhere);
      }
      try {
        await statement.execute();
      } catch (error) {
        if ((error as { code?: string }).code !== "ER_DUP_KEYNAME") throw error;
      }
    };
  const column =
    (table: string, name: string, definition: RawBuilder<unknown>): Step =>
    async (db) => {
      const statement = sql`alter table ${sql.table(table)} add column ${ifNotExists} ${sql.ref(name)} ${definition}`;
      try {
        await statement.execute(db);
      } catch (error) {
        // SQLite and MySQL both say this when the step has run before.
        if (!/duplicate column name/i.test(messageOf(error))) throw error;
      }
    };

  return {
    "001-head": run(sql`create table if not exists ledger_head (
      only_row ${int} primary key, id ${word} not null,
      revision ${int} not null, last_entry ${int} not null)`),
    "002-first-head": run(sql`${replace} into ledger_head values (1, ${randomUUID()}, 0, 0)`),
    "003-campaigns": run(sql`create table if not exists ledger_campaigns (
      name ${word} primary key, currency ${word} not null, revision ${int} not null,
      budget ${int} not null, granted ${int} not null, stranded ${int} not null,
      paused ${int} not null, closed_at ${int} not null,
      epoch ${int} not null, replid ${word} not null, seq ${int} not null, mark ${word} not null,
      spent ${int} not null, net ${int} not null, ceiling ${int} not null,
      last_correction ${int} not null)`),
    "004-rewards": run(sql`create table if not exists ledger_rewards (
      campaign ${word} not null, transaction_sn ${id} not null, user_id ${id} not null,
      outcome ${word} not null, net ${int} not null, known_at_ms ${int} not null,
      credit_due_ms ${int}, record ${json} not null,
      primary key (campaign, transaction_sn))`),
    "005-rewards-by-user": index("ledger_rewards_by_user", "ledger_rewards", ["user_id"]),
    // Until its statistics know a new campaign, PostgreSQL would look up ids by reading all of the
    // campaign's entries in this index. The condition holds for every row, and keeps the index for
    // queries that select by time.
    "006-rewards-by-time": index(
      "ledger_rewards_by_time",
      "ledger_rewards",
      ["campaign", "known_at_ms", "transaction_sn"],
      sql`known_at_ms >= 0`,
    ),
    "007-rewards-by-due": index("ledger_rewards_by_due", "ledger_rewards", ["credit_due_ms"]),
    "008-journal": run(sql`create table if not exists ledger_journal (
      entry ${int} primary key, kind ${word} not null, at_ms ${int} not null,
      campaign ${word} not null, currency ${word} not null,
      debit ${word}, credit ${word}, amount ${int} not null,
      user_id ${id}, transaction_sn ${id}, detail ${json})`),
    "009-counters": run(sql`create table if not exists ledger_counters (
      campaign ${word} not null, name ${counter} not null, value ${int} not null,
      primary key (campaign, name)) ${sql.raw(dialect === "sqlite" ? "without rowid" : "")}`),
    "010-corrections": run(sql`create table if not exists ledger_corrections (
      campaign ${word} not null, number ${int} not null, transaction_sn ${id} not null,
      counters ${json} not null, primary key (campaign, number))`),
    "011-reversals": run(sql`create table if not exists ledger_reversals (
      transaction_sn ${id} primary key)`),
    "012-relay": run(sql`create table if not exists ledger_relay (
      name ${word} primary key, published ${int} not null,
      holder ${word} not null, held_until_ms ${int} not null)`),
    "013-first-relay": run(sql`${replace} into ledger_relay values ('kafka', 0, '', 0)`),
    "014-releases": run(sql`create table if not exists ledger_releases (
      campaign ${word} not null, id ${id} not null, amount ${int} not null,
      primary key (campaign, id))`),
    "015-largest-reward": column(
      "ledger_campaigns",
      "largest_reward",
      sql`${int} not null default 0`,
    ),
    "016-largest-reward-so-far": run(sql`update ledger_campaigns set largest_reward = (
      select coalesce(max(amount), 0) from ledger_journal
      where campaign = ledger_campaigns.name and kind = 'granted')`),
    "017-old-wins": column("ledger_campaigns", "forfeits_old_wins", sql`${int}`),
    "018-draw-totals": run(sql`create table if not exists ledger_draw_totals (
      campaign ${word} not null, user_id ${id} not null,
      owed ${int} not null, other_stakes ${int} not null, last_win ${int} not null,
      primary key (campaign, user_id))`),
    "019-forfeitable-wins": run(sql`create table if not exists ledger_forfeitable_wins (
      campaign ${word} not null, transaction_sn ${id} not null, user_id ${id} not null,
      number ${int} not null, other_stakes ${int} not null,
      primary key (campaign, transaction_sn))`),
    "020-wins-by-user": index("ledger_forfeitable_wins_by_user", "ledger_forfeitable_wins", [
      "campaign",
      "user_id",
      "number",
    ]),
    "021-restores": run(sql`create table if not exists ledger_restores (
      number ${int} primary key, record ${json} not null)`),
  };
}
