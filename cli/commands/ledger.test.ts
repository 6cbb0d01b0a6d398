import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { execaNode } from "execa";
import { expect, it } from "vitest";
import { packageFile } from "../../service/package-file.ts";
import { startBudget } from "../../test/support/budget.ts";

it("verifies the books, releases stranded money, and fails on books that are off", async () => {
  await using budget = await startBudget();
  const { name, reward, status } = await budget.campaign();
  await reward({ transactionSn: "t", userId: "u", amount: 1000 });
  await budget.booked(name);
  await budget.redis.flushall();
  await status();

  const file = join(budget.dataDir, "surgegate.yaml");
  const campaigns = { [name]: { currency: "JPY", budget: 1_000_000 } };
  writeFileSync(file, JSON.stringify({ campaigns, redis: budget.config().redis }));
  const ledger = (...args) => {
    const all = ["ledger", ...args, "--config", file, "--data", budget.dataDir];
    return execaNode(packageFile("bin/surgegate.js"), all, { reject: false, ipc: false });
  };

  const released = await ledger("release", name, "--amount", "4,000", "--reason", "reconciled");
  expect(released.stdout).toBe("Released JPY 4,000; JPY 6,000 is still stranded.");
  await budget.booked(name);
  expect(await ledger("verify")).toMatchObject({
    exitCode: 0,
    stdout: `${name} (open): JPY 1,000,000 = JPY 200 granted + JPY 6,000 stranded + JPY 993,800 remaining\nThe books balance.`,
  });

  await budget.books.db.updateTable("ledger_rewards").set({ net: 201 }).execute();
  const failed = await ledger("verify", "--json");
  expect([failed.exitCode, JSON.parse(failed.stdout).ok]).toEqual([1, false]);
});
