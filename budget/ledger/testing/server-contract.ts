// What the ledger promises on any database server, beyond what it promises on SQLite.
import { tmpdir } from "node:os";
import { sql } from "kysely";
import { expect, it } from "vitest";
import { call, startBudget } from "../../../test/support/budget.ts";
import { Secrets } from "../../../service/secrets.ts";
import { MIGRATIONS } from "../database/migrate.ts";
import { openDatabase } from "../database/open.ts";
import { serverClock } from "../database/server-clock.ts";
import { migrationState, openBooks } from "../index.ts";

/** Books on a server keep nothing in the data folder. */
export const optionsFor = (url) => ({
  config: { database: { url }, campaigns: {} },
  dataDir: tmpdir(),
  secrets: new Secrets({}),
});

/** `server` comes from `mysqlForTests` or `postgresForTests`, and `name` is what messages call it. */
export function serverContract(name, server) {
  it("migrates once when two ledgers start together, and tells doctor so", async () => {
    const options = optionsFor(await server.database("together"));
    expect(await migrationState(options)).toEqual({ pending: MIGRATIONS, unknown: [] });
    const both = await Promise.all([1, 2].map(() => openBooks(options)));
    expect(await both[0].db.selectFrom("ledger_head").selectAll().execute()).toHaveLength(1);
    await Promise.all(both.map((books) => books.close()));
    expect(await migrationState(options)).toEqual({ pending: [], unknown: [] });
  });

  it("runs a step again that was applied and is not recorded", async () => {
    const options = optionsFor(await server.database("again"));
    const first = await openBooks(options);
    await sql`delete from ledger_migrations where name >= '015'`.execute(first.db);
    await first.close();
    await (await openBooks(options)).close();
    expect(await migrationState(options)).toEqual({ pending: [], unknown: [] });
  });

  it("sorts names byte by byte, and keeps the largest amounts exact", async () => {
    const { db } = await openBooks(optionsFor(await server.database("sorted")));
    const names = ["2026-12-01||", "B", "a", "|userId|A", "|userId|a", "é"];
    const rows = names.map((name) => ({ campaign: "c", name, value: Number.MAX_SAFE_INTEGER }));
    await db.insertInto("ledger_counters").values(rows.toReversed()).execute();
    const sorted = await db.selectFrom("ledger_counters").selectAll().orderBy("name").execute();
    await db.destroy();
    expect(sorted).toEqual(rows);
  });

  it("reads the server's clock", async () => {
    const { db, dialect } = openDatabase({ url: server.url }, tmpdir());
    const beforeMs = Date.now();
    const timeMs = await serverClock(db, dialect)
      [name]()
      .finally(() => db.destroy());
    expect(timeMs).toBeGreaterThan(beforeMs - 1000);
    expect(timeMs).toBeLessThanOrEqual(Date.now() + 1);
  });

  it(`starts while ${name} is down, and goes on when it is back`, async () => {
    const database = { url: await server.database("outage") };
    await using budget = await startBudget({}, { database });
    const campaign = await budget.campaign();
    await budget.ledger.stop();
    await server.stop("SIGKILL");
    await budget.startLedger();
    expect((await call(`${budget.ledgerUrl}/readyz`)).body.checks.database).toBe(false);
    expect((await call(`${budget.ledgerUrl}/v1/wallets/u`)).status).toBe(503);

    await server.start();
    await campaign.reward({ transactionSn: "t", userId: "u", amount: 1000 });
    await expect.poll(() => budget.wallet("u")).toEqual({ JPY: { accrued: 0, credited: 200 } });
  });
}
