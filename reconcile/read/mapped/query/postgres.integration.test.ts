import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { Secrets } from "../../../../service/secrets.ts";
import { scratchFolder } from "../../../../test/support/fixtures.ts";
import { askPostgres, postgresForTests } from "../../../../test/support/postgres.ts";
import { after, DAY, reconcileFixture, sale, SOURCES } from "../../../testing/fixture.ts";
import { dumpQuery } from "./dump.ts";

const postgres = postgresForTests();

it.each([
  ["timestamptz", "+00", "2026-11-30 14:59:59", "2026-11-30 15:00:00", "2026-12-01 16:00:00"],
  ["timestamp", "", "2026-11-30 23:59:59", "2026-12-01 00:00:00", "2026-12-02 01:00:00"],
])(
  "queries payments by a %s, makes up a night that failed, and reverses in a PostgreSQL ledger",
  async (type, zone, dayBefore, midnight, dayAfter) => {
    const url = await postgres.database(`by_${type}`);
    await askPostgres(
      url,
      `ALTER DATABASE by_${type} SET DateStyle = 'SQL, DMY';
      ALTER DATABASE by_${type} SET TimeZone = 'America/Denver';
      CREATE TABLE payments (id bigint, user_id text, amount numeric(12, 2), paid_at ${type}, note text);
      INSERT INTO payments VALUES
        (1, 'ann', 1, '${dayBefore}${zone}', 'the day before'),
        (9223372036854775806, 'ann', 100, '${midnight}${zone}', E'a "quoted",\\nnote'),
        (9223372036854775807, 'ボブ', 200, '2026-12-01 03:00:00.5${zone}', NULL),
        (7, 'ann', 300, '${dayAfter}${zone}', 'after midnight, so both nights ask for it')`,
    );
    const payments = {
      format: "sql",
      query:
        "SELECT id AS transaction_sn, user_id, amount, paid_at, note FROM payments WHERE paid_at >= :from AND paid_at < :to;",
      defaults: { merchantId: "shop", method: "wallet" },
    };
    const fixture = reconcileFixture({ sources: { ...SOURCES, payments } }, { database: { url } });
    fixture.journal([sale("9223372036854775806", 100)], DAY);
    fixture.journal([sale("7", 300, { paidAt: after(1) })], after(1));

    fixture.environment.SURGEGATE_PAYMENTS_URL = url.replace("postgres@", "stranger:hunter2@");
    const { files } = await fixture.run();
    expect(files[0]).toMatchObject({
      outcome: "refused",
      cause: expect.stringContaining('the query failed: role "stranger" does not exist'),
    });
    expect(JSON.stringify(files)).not.toContain("hunter2");

    fixture.environment.SURGEGATE_PAYMENTS_URL = url;
    await fixture.run();
    expect(fixture.paid()).toEqual(["9223372036854775806 100"]);
    await fixture.run(after(1));
    expect([fixture.paid(), await fixture.open()]).toEqual([
      ["7 300", "9223372036854775806 100"],
      [],
    ]);
    expect(await fixture.events("PaymentReversedEvent")).toMatchObject([
      { transaction_sn: "9223372036854775807", user_id: "ボブ", amount: 200 },
    ]);
  },
);

/** The lines that a query gives from noon on 31 October 2026, UTC, for two days. */
async function linesOf(query, { url = postgres.url, ...window } = {}) {
  using folder = scratchFolder();
  const file = join(folder.path, "rows.csv");
  const secrets = new Secrets({ SURGEGATE_PAYMENTS_URL: url });
  const [fromMs, toMs] = [Date.UTC(2026, 9, 31, 12), Date.UTC(2026, 10, 2, 12)];
  await dumpQuery({ query }, { secrets, fromMs, toMs, timeZone: "UTC", ...window }, file);
  return readFileSync(file, "utf8").split("\n").slice(0, -1);
}

it.each([
  ["America/New_York", "2026-10-31 08:00:00-04:00,2026-11-02 07:00:00-05:00"],
  ["Asia/Kolkata", "2026-10-31 17:30:00+05:30,2026-11-02 17:30:00+05:30"],
  ["+09:00", "2026-10-31 21:00:00+09:00,2026-11-02 21:00:00+09:00"],
])("gives :from and :to their instants in %s", async (timeZone, times) => {
  const lines = await linesOf("SELECT :from::timestamptz a, timestamptz :to b", { timeZone });
  expect(lines).toEqual(["a,b", times]);
});

it("replaces :from and :to only where they are placeholders", async () => {
  const query = String.raw`SELECT ':from' AS ":to", -- it's :from
    E'\':to' b, /* ' */ $x$:to$x$ c, 'x'::text d, :to::date e`;
  expect(await linesOf(query)).toEqual([":to,b,c,d,e", ":from,':to,:to,x,2026-11-02"]);
});

it.each([0, 5000, 12_345])("gives the header and all of %i rows", async (count) => {
  const lines = await linesOf(`SELECT generate_series(1, ${count}) AS n`);
  expect(lines).toEqual(["n", ...Array.from({ length: count }, (_, n) => String(n + 1))]);
});

it("fails when the query does, even after many rows", async () => {
  const failing = linesOf("SELECT 1 / (12000 - n) FROM generate_series(1, 20000) n");
  await expect(failing).rejects.toThrow("the query failed: division by zero");
});

it("lets the query change nothing", async () => {
  await askPostgres(postgres.url, "CREATE TABLE kept AS SELECT 1 AS n");
  await expect(linesOf("DELETE FROM kept RETURNING n")).rejects.toThrow("read-only transaction");
  await expect(linesOf("COMMIT; DELETE FROM kept")).rejects.toThrow("multiple commands");
});

it("keeps the password of a malformed URL to itself", async () => {
  const url = postgres.url.replace("postgres@", "me:hunter#2@");
  const { message } = await linesOf("SELECT 1", { url }).catch((error) => error);
  expect(message).toContain("as %23");
  expect(message).not.toContain("hunter");
});

it("stops in the middle of a slow query, on the server too", async () => {
  const stopping = new AbortController();
  const lines = linesOf("SELECT pg_sleep(3600)", { signal: stopping.signal });
  const sleepers = () =>
    askPostgres(postgres.url, "SELECT FROM pg_stat_activity WHERE wait_event = 'PgSleep'");
  await expect.poll(sleepers).toHaveLength(1);
  stopping.abort();
  await expect(lines).rejects.toThrow("aborted");
  await expect.poll(sleepers).toHaveLength(0);
});
