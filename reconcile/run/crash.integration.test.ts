import { existsSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { execaNode } from "execa";
import { expect, it } from "vitest";
import { after, DAY, reconcileFixture, sale } from "../testing/fixture.ts";

// https://github.com/paypal/PayPal-Ruby-SDK/issues/138
it.each([
  "preparing payouts",
  "committing",
  "releasing payouts",
  "posting to the ledger",
  "writing reports",
])("pays each sale once and reverses once when it is killed before %s", async (stage) => {
  const fixture = reconcileFixture();
  fixture.platform([
    sale("a", 100),
    sale("dropped", 200),
    sale("late", 300, { merchantId: "cafe" }),
  ]);
  fixture.journal([sale("a", 100)], DAY);
  const { input, folder, dataDir, environment, payoutFolder } = fixture;
  const job = JSON.stringify({ input, folder, dataDir, environment, day: DAY, stage });
  const killed = await execaNode(join(import.meta.dirname, "../testing/crash.ts"), [job], {
    reject: false,
  });
  expect(killed.signal).toBe("SIGKILL");

  // Whatever has appeared goes to the bank, and is no longer there for the rerun to see.
  const sent = fixture.paid();
  for (const name of fixture.payoutFiles(".csv")) rmSync(join(payoutFolder, name));
  if (stage === "writing reports") {
    // The ledger has the reversal, and the desk died before it could note that.
    using desk = new DatabaseSync(join(dataDir, "reconcile/desk.sqlite"));
    desk.exec("UPDATE actions SET outcome = NULL");
  }

  await fixture.run();
  fixture.journal([sale("late", 300, { merchantId: "cafe" })], DAY, "cafe");
  fixture.journal([sale("a", 100)]);
  await fixture.run(after(1));
  expect([...sent, ...fixture.paid()]).toEqual(["a 100", "late 300"]);
  expect(await fixture.events("PaymentReversedEvent")).toMatchObject([
    { transaction_sn: "dropped", amount: 200 },
  ]);
  expect(existsSync(join(dataDir, "reconcile/scratch"))).toBe(false);
});

it("lets only one of two copies of a desk release its payouts", async () => {
  const fixture = reconcileFixture({ lake: { folder: "lake" } });
  fixture.platform([sale("a", 100)]);
  await fixture.run();
  const twin = join(fixture.folder, "twin");
  mkdirSync(twin);
  fixture.snapshotTo(twin);
  fixture.journal([sale("a", 100)]);

  const outcomes = await Promise.allSettled([fixture.run(), fixture.run(DAY, { dataDir: twin })]);
  expect(
    outcomes
      .map((it) => it.reason?.code ?? it.value.payout.sums.JPY)
      .sort((a, b) => String(a).localeCompare(String(b))),
  ).toEqual([100, "lake_out_of_step"]);
});
