import { tmpdir } from "node:os";
import { sql } from "kysely";
import { describe, expect, it, onTestFinished } from "vitest";
import { isSuspended } from "../../tools/programs/usage.ts";
import { mysqlForTests } from "../../test/support/mysql.ts";
import { openDatabase } from "./database/open.ts";
import { openBooks } from "./index.ts";
import { ledgerContract } from "./testing/contract.ts";
import { optionsFor, serverContract } from "./testing/server-contract.ts";

const mysql = mysqlForTests();

describe("the ledger on MySQL", () => {
  ledgerContract(async () => ({ database: { url: mysql.url } }));
});
serverContract("MySQL", mysql);

it("keeps quotes in an id, and its commits, whatever the server's defaults are", async () => {
  const options = optionsFor(await mysql.database("odd"));
  const { db } = openDatabase({ url: mysql.url }, tmpdir());
  await sql`set global sql_mode = 'NO_BACKSLASH_ESCAPES', global autocommit = 0`.execute(db);
  onTestFinished(async () => {
    await sql`set global sql_mode = default, global autocommit = 1`.execute(db);
    await db.destroy();
  });

  const row = { transaction_sn: "o'neil\\" };
  const writer = await openBooks(options);
  await writer.db.insertInto("ledger_reversals").values(row).execute();
  await writer.close();
  const reader = await openBooks(options);
  expect(await reader.db.selectFrom("ledger_reversals").selectAll().execute()).toEqual([row]);
  await reader.close();
});

it("gives up on a silent server, and then connects again", async () => {
  const { db } = openDatabase({ url: mysql.url }, tmpdir(), undefined, 1000);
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
