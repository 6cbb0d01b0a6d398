import { existsSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { execaNode } from "execa";
import { expect, it } from "vitest";
import { DeskDatabase } from "../desk/database.ts";
import { after, DAY, openOffice, sale } from "../testing/office.ts";

// https://github.com/paypal/PayPal-Ruby-SDK/issues/138
it.each([
  "preparing payouts",
  "committing",
  "releasing payouts",
  "posting to the ledger",
  "writing reports",
])("pays each sale once and reverses once when it is killed before %s", async (stage) => {
  const office = openOffice();
  office.platform([
    sale("a", 100),
    sale("dropped", 200),
    sale("late", 300, { merchantId: "cafe" }),
  ]);
  office.journal([sale("a", 100)], DAY);
  const { input, folder, dataDir, environment, payoutFolder } = office;
  const order = JSON.stringify({ input, folder, dataDir, environment, day: DAY, stage });
  const killed = await execaNode(join(import.meta.dirname, "../testing/crash.ts"), [order], {
    reject: false,
  });
  expect(killed.signal).toBe("SIGKILL");

  // Whatever has appeared goes to the bank, and is no longer there for the rerun to see.
  const sent = office.paid();
  for (const name of office.payoutFiles(".csv")) rmSync(join(payoutFolder, name));
  if (stage === "writing reports") {
    // The ledger has the reversal, and the desk died before it could note that.
    using desk = new DeskDatabase(join(dataDir, "reconcile/desk.sqlite"));
    desk.run("UPDATE actions SET outcome = NULL");
  }

  await office.run();
  office.journal([sale("late", 300, { merchantId: "cafe" })], DAY, "cafe");
  office.journal([sale("a", 100)]);
  await office.run(after(1));
  expect([...sent, ...office.paid()]).toEqual(["a 100", "late 300"]);
  expect(await office.events("PaymentReversedEvent")).toMatchObject([
    { transaction_sn: "dropped", amount: 200 },
  ]);
  expect(existsSync(join(dataDir, "reconcile/scratch"))).toBe(false);
});

it("lets only one of two copies of a desk release its payouts", async () => {
  const office = openOffice({ lake: { folder: "lake" } });
  office.platform([sale("a", 100)]);
  await office.run();
  const twin = join(office.folder, "twin");
  mkdirSync(twin);
  office.snapshotTo(twin);
  office.journal([sale("a", 100)]);

  const outcomes = await Promise.allSettled([office.run(), office.run(DAY, { dataDir: twin })]);
  expect(
    outcomes
      .map((it) => it.reason?.code ?? it.value.payout.sums.JPY)
      .sort((a, b) => String(a).localeCompare(String(b))),
  ).toEqual([100, "lake_out_of_step"]);
});
