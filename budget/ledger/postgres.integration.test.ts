import { tmpdir } from "node:os";
import { sql } from "kysely";
import { describe, expect, it, onTestFinished } from "vitest";
import { askPostgres, postgresForTests } from "../../test/support/postgres.ts";
import { isSuspended } from "../../tools/programs/usage.ts";
import { latestRecords } from "./books/booked-rewards.ts";
import { readRewards } from "./books/reward-batch.ts";
import { inTransaction } from "./books/transaction.ts";
import { MIGRATIONS } from "./database/migrate.ts";
import { openDatabase } from "./database/open.ts";
import { migrationState, openBooks } from "./index.ts";
import { ledgerContract } from "./testing/contract.ts";
import { optionsFor, serverContract } from "./testing/server-contract.ts";

const postgres = postgresForTests();

describe("the ledger on PostgreSQL", () => {
  ledgerContract(async () => ({
    database: { url: postgres.url.replace("postgres:", "postgresql:") },
  }));
});
serverContract("PostgreSQL", postgres);

async function booksAt(url) {
  const books = await openBooks(optionsFor(url));
  onTestFinished(() => books.close());
  return books;
}

function withTimeout(url, socketTimeoutMs) {
  const { db } = openDatabase({ url }, tmpdir(), undefined, socketTimeoutMs);
  onTestFinished(() => db.destroy());
  return { db, nowMs: Date.now };
}

const reversals = (db) => db.selectFrom("ledger_reversals").selectAll().execute();
const reverse = (db, id) =>
  db.insertInto("ledger_reversals").values({ transaction_sn: id }).execute();

it("keeps quotes in an id, and its commits through a crash, whatever the server's defaults are", async () => {
  const url = await postgres.database("odd");
  await askPostgres(
    url,
    `alter database odd set synchronous_commit = off;
    alter database odd set default_transaction_isolation = serializable;
    alter database odd set standard_conforming_strings = off;
    alter database odd set client_encoding = 'LATIN1'`,
  );
  const { db } = await booksAt(url);
  const { rows } = await sql`select current_setting('synchronous_commit') as commit,
    current_setting('transaction_isolation') as isolation`.execute(db);
  expect(rows).toEqual([{ commit: "on", isolation: "read committed" }]);

  await reverse(db, "o'neil\\決済");
  await postgres.stop("SIGQUIT");
  await postgres.start();
  await expect.poll(() => reversals(db)).toEqual([{ transaction_sn: "o'neil\\決済" }]);
});

it("refuses a database that cannot hold every id", async () => {
  await askPostgres(postgres.url, "create database latin template template0 encoding 'LATIN1'");
  await expect(openBooks(optionsFor(await postgres.database("latin")))).rejects.toThrow(
    "cannot open the ledger's database: the database's encoding is LATIN1",
  );
});

it("keeps two sets of books apart in two schemas of one database", async () => {
  const url = await postgres.database("schemas");
  await askPostgres(url, "create schema staging");
  await reverse((await booksAt(url)).db, "live");
  const staging = `${url}?options=-csearch_path%3Dstaging`;
  expect(await migrationState(optionsFor(staging))).toEqual({ pending: MIGRATIONS, unknown: [] });
  expect(await reversals((await booksAt(staging)).db)).toEqual([]);
});

it("finds ids and the latest rewards by index, in a campaign that the statistics do not know", async () => {
  const url = await postgres.database("plans");
  const { db } = await booksAt(url);
  const fill = (campaign) => `insert into ledger_rewards
    select '${campaign}', md5(n::text), 'u', 'granted', 1, n, null, '' from generate_series(1, 3000) n`;
  await askPostgres(
    url,
    `alter table ledger_rewards set (autovacuum_enabled = off);
    ${fill("old")}; analyze ledger_rewards; ${fill("new")}`,
  );
  const plans = [];
  const explaining = db.withPlugin({
    transformQuery: ({ node }) => ({ ...node, explain: { kind: "ExplainNode" } }),
    async transformResult({ result }) {
      plans.push(result.rows.map((row) => row["QUERY PLAN"]).join("\n"));
      return result;
    },
  });
  await readRewards(explaining, "new", ["a", "b", "c", "d"]);
  await latestRecords(explaining, "new", 10);
  expect(plans).toEqual([
    expect.stringContaining("ledger_rewards_pkey"),
    expect.stringContaining("ledger_rewards_by_time"),
  ]);
});

it("runs a transaction again after a deadlock", async () => {
  const url = await postgres.database("deadlock");
  const books = await booksAt(url);
  const other = await books.db.startTransaction().execute();
  // The session that looks for a deadlock first is the one that loses it.
  await sql`set local deadlock_timeout = '1h'`.execute(other);
  await other.updateTable("ledger_relay").set({ holder: "other" }).execute();

  let otherDone = Promise.resolve();
  async function makeOtherWaitForUs() {
    const locked = other.updateTable("ledger_head").set({ revision: 7 }).execute();
    otherDone = locked.then(() => other.commit().execute());
    const waiting = "select from pg_stat_activity where wait_event_type = 'Lock'";
    await expect.poll(() => askPostgres(url, waiting)).toHaveLength(1);
  }
  let attempts = 0;
  await inTransaction(books, async ({ trx }) => {
    await reverse(trx, `attempt-${++attempts}`);
    if (attempts === 1) await makeOtherWaitForUs();
    await trx.updateTable("ledger_relay").set({ holder: "ours" }).execute();
  });
  await otherDone;
  expect(await reversals(books.db)).toEqual([{ transaction_sn: "attempt-2" }]);
});

it("does not report a commit after an error has aborted the transaction", async () => {
  const books = await booksAt(await postgres.database("aborted"));
  const committing = inTransaction(books, async ({ trx }) => {
    await reverse(trx, "twice");
    await reverse(trx, "twice").catch(() => {});
  });
  await expect(committing).rejects.toThrow(/abort/i);
  expect(await reversals(books.db)).toEqual([]);
});

it("gives up on a silent server, and then connects again", async () => {
  const { db } = withTimeout(postgres.url, 1000);
  const pidOf = async (session) => (await sql`select pg_backend_pid()`.execute(session)).rows[0];
  let failure;
  // On a busy machine, the connection may time out before its process is stopped.
  const askWhileStopped = () =>
    db.connection().execute(async (session) => {
      const { pg_backend_pid: pid } = await pidOf(session);
      process.kill(pid, "SIGSTOP");
      await expect.poll(() => isSuspended(pid)).toBe(true);
      failure = await pidOf(session).catch((error) => error);
      process.kill(pid, "SIGCONT");
      return failure.message;
    });
  await expect.poll(askWhileStopped).toBe("the database went silent");
  await expect.poll(() => pidOf(db)).toEqual({ pg_backend_pid: expect.any(Number) });
});

it("has the server end the transaction of a ledger that froze", async () => {
  const { db } = withTimeout(postgres.url, 10_000);
  const { rows } = await sql`select current_setting('idle_in_transaction_session_timeout') as idle,
    current_setting('lock_timeout') as lock`.execute(db);
  expect(rows).toEqual([{ idle: "20s", lock: "20s" }]);
});

it("survives the loss of its connection inside a transaction, and commits none of it", async () => {
  const url = await postgres.database("ended");
  const books = await booksAt(url);
  const cutOff = inTransaction(books, async ({ trx }) => {
    await reverse(trx, "lost");
    const { rows } = await sql`select pg_backend_pid() as pid`.execute(trx);
    await askPostgres(url, `select pg_terminate_backend(${rows[0].pid}, 60000)`);
  });
  await expect(cutOff).rejects.toThrow(/connection/i);
  expect(await reversals(books.db)).toEqual([]);
});
