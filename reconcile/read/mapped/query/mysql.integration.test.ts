import { createConnection } from "mysql2/promise";
import { afterAll, beforeAll, expect, it } from "vitest";
import { startMysql } from "../../../../tools/stack/mysql.ts";
import { scratchFolder } from "../../../../test/support/fixtures.ts";
import { after, DAY, reconcileFixture, sale, SOURCES } from "../../../testing/fixture.ts";

const folder = scratchFolder();
let mysql;
beforeAll(async () => {
  mysql = await startMysql({ dataDir: folder.path });
}, 600_000);
afterAll(async () => {
  await mysql?.stop();
  folder.remove();
});

it("queries the platform's payments, makes up a night that failed, and reverses in a MySQL ledger", async () => {
  const url = await mysql.database("platform");
  const connection = await createConnection({ uri: url, multipleStatements: true });
  await connection.query(`
    SET time_zone = '+00:00';
    CREATE TABLE payments (id BIGINT UNSIGNED, user_id TEXT, amount DECIMAL(12, 2), paid_at TIMESTAMP(3), note TEXT);
    INSERT INTO payments VALUES
      (1, 'ann', 1, '2026-11-30 14:59:59', 'the day before'),
      (18446744073709551614, 'ann', 100, '2026-11-30 15:00:00', 'a "quoted",\\nnote'),
      (18446744073709551615, 'ボブ', 200, '2026-12-01 03:00:00.5', NULL),
      (7, 'ann', 300, '2026-12-01 16:00:00', 'after midnight, so both nights ask for it')`);
  await connection.end();

  const payments = {
    format: "sql",
    query:
      "SELECT id AS transaction_sn, user_id, amount, paid_at, note FROM payments WHERE paid_at >= :from AND paid_at < :to",
    defaults: { merchantId: "shop", method: "wallet" },
  };
  const fixture = reconcileFixture(
    { sources: { ...SOURCES, payments } },
    { database: { url: mysql.url } },
  );
  fixture.journal([sale("18446744073709551614", 100)], DAY);
  fixture.journal([sale("7", 300, { paidAt: after(1) })], after(1));

  // MySQL takes a password only over TLS, and this server signed its own certificate.
  const overTls = `${url}?ssl={"rejectUnauthorized":false}`;
  fixture.environment.SURGEGATE_PAYMENTS_URL = overTls.replace("root@", "root:wrong-password@");
  const { files } = await fixture.run();
  expect(files[0]).toMatchObject({
    outcome: "refused",
    cause: expect.stringContaining("the query failed: Access denied"),
  });
  expect(JSON.stringify(files)).not.toContain("wrong-password");

  fixture.environment.SURGEGATE_PAYMENTS_URL = overTls;
  await fixture.run();
  expect(fixture.paid()).toEqual(["18446744073709551614 100"]);
  await fixture.run(after(1));
  expect([fixture.paid(), await fixture.open()]).toEqual([
    ["18446744073709551614 100", "7 300"],
    [],
  ]);
  expect(await fixture.events("PaymentReversedEvent")).toMatchObject([
    { transaction_sn: "18446744073709551615", user_id: "ボブ", amount: 200 },
  ]);
});

function fixtureQuerying(query, url) {
  const fixture = reconcileFixture({ sources: { payments: { format: "sql", query } } });
  fixture.environment.SURGEGATE_PAYMENTS_URL = url;
  return fixture;
}

it("keeps the password of a malformed URL to itself", async () => {
  const { files } = await fixtureQuerying(
    "SELECT :from, :to",
    "mysql://me:hunter#2@127.0.0.1/db",
  ).run();
  expect(files[0].cause).toContain("as %23");
  expect(JSON.stringify(files)).not.toContain("hunter");
});

it("stops in the middle of a slow query", async () => {
  const fixture = fixtureQuerying("SELECT SLEEP(3600), :from, :to", mysql.url);
  const stopping = new AbortController();
  const run = fixture.run(DAY, { signal: stopping.signal });
  const connection = await createConnection({ uri: mysql.url });
  const states = async () => (await connection.query("SHOW PROCESSLIST"))[0];
  await expect.poll(states).toContainEqual(expect.objectContaining({ State: "User sleep" }));
  await connection.end();
  stopping.abort();
  await expect(run).rejects.toThrow("aborted");
});
