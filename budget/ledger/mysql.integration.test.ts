import { sql } from "kysely";
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { isSuspended } from "../../tools/programs/usage.ts";
import { startMysql } from "../../tools/stack/mysql.ts";
import { call, startBudget } from "../../test/support/budget.ts";
import { scratchFolder } from "../../test/support/fixtures.ts";
import { appliedMigrations } from "./database/migrations.ts";
import { openDatabase } from "./database/open.ts";
import { openBooks } from "./index.ts";
import { ledgerContract } from "./testing/contract.ts";

const folder = scratchFolder();
let mysql;
beforeAll(async () => {
  mysql = await startMysql({ dataDir: folder.path });
});
afterAll(async () => {
  await mysql?.stop("SIGKILL");
  folder.remove();
});

describe("the ledger on MySQL", () => {
  ledgerContract(async () => ({ database: { url: mysql.url } }));
});

it("migrates once when two ledgers start together", async () => {
  const config = { database: { url: await mysql.database("together") }, campaigns: {} };
  const both = await Promise.all([1, 2].map(() => openBooks({ config, dataDir: folder.path })));
  expect(await both[0].db.selectFrom("ledger_head").selectAll().execute()).toHaveLength(1);
  await Promise.all(both.map((books) => books.close()));
});

it("adds a column again after a crash that left the step unrecorded", async () => {
  const config = { database: { url: await mysql.database("again") }, campaigns: {} };
  const first = await openBooks({ config, dataDir: folder.path });
  await sql`delete from ledger_migrations where name >= '015'`.execute(first.db);
  await first.close();
  const second = await openBooks({ config, dataDir: folder.path });
  expect(await appliedMigrations(second.db)).toContain("015-largest-reward");
  await second.close();
});

it("keeps quotes in an id, and its commits, whatever the server's defaults are", async () => {
  const config = { database: { url: await mysql.database("odd") }, campaigns: {} };
  const { db } = openDatabase({ url: mysql.url }, folder.path);
  await sql`set global sql_mode = 'NO_BACKSLASH_ESCAPES', global autocommit = 0`.execute(db);
  onTestFinished(async () => {
    await sql`set global sql_mode = default, global autocommit = 1`.execute(db);
    await db.destroy();
  });

  const row = { transaction_sn: "o'neil\\" };
  const writer = await openBooks({ config, dataDir: folder.path });
  await writer.db.insertInto("ledger_reversals").values(row).execute();
  await writer.close();
  const reader = await openBooks({ config, dataDir: folder.path });
  expect(await reader.db.selectFrom("ledger_reversals").selectAll().execute()).toEqual([row]);
  await reader.close();
});

it("gives up on a silent server, and then connects again", async () => {
  const { db } = openDatabase({ url: mysql.url }, folder.path, undefined, 1000);
  const ask = () => sql`select @@wait_timeout as seconds`.execute(db).then(({ rows }) => rows);
  await expect.poll(ask).toEqual([{ seconds: 2 }]);
  process.kill(mysql.pid, "SIGSTOP");
  await expect.poll(() => isSuspended(mysql.pid)).toBe(true);
  const failure = await ask().catch((error) => error);
  process.kill(mysql.pid, "SIGCONT");
  expect(failure).toBeInstanceOf(Error);
  await expect.poll(ask).toEqual([{ seconds: 2 }]);
  await db.destroy();
});

it("starts while MySQL is down, and goes on when it is back", async () => {
  await using budget = await startBudget({}, { database: { url: await mysql.database("outage") } });
  const campaign = await budget.campaign();
  await budget.ledger.stop();
  await mysql.stop("SIGKILL");
  await budget.startLedger();
  expect((await call(`${budget.ledgerUrl}/readyz`)).body.checks.database).toBe(false);
  expect((await call(`${budget.ledgerUrl}/v1/wallets/u`)).status).toBe(503);

  mysql = await startMysql({ dataDir: folder.path, port: mysql.port });
  await campaign.reward({ transactionSn: "t", userId: "u", amount: 1000 });
  await expect.poll(() => budget.wallet("u")).toEqual({ JPY: { accrued: 0, credited: 200 } });
});
