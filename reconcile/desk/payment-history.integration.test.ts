import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { expect, it } from "vitest";
import { openDesk } from "../index.ts";
import { caseText } from "../report/text.ts";
import { after, DAY, reconcileFixture, sale } from "../testing/fixture.ts";

/** The platform has ¥1,200 and the journal ¥900. After a decision the merchant resends ¥1,200. */
async function resentAfter(decision, amount) {
  const fixture = reconcileFixture();
  fixture.platform([sale("a", 1200)]);
  fixture.journal([sale("a", 900)]);
  await fixture.run();
  await fixture.resolve("a", decision, amount, { reason: "paid by hand" });
  await fixture.run();
  fixture.journal([sale("a", 1200)]);
  await fixture.run(after(1));
  return fixture;
}

it("shows a dismissal on the next case, and pays that sale only with an override", async () => {
  const fixture = await resentAfter("dismiss");
  const [found] = await fixture.cases();
  expect(found).toMatchObject({
    class: "duplicate",
    paid: 0,
    needsOverride: true,
    history: [{ caseId: 1, actor: "kei", decision: "dismiss", reason: "paid by hand" }],
  });
  expect(caseText(found)).toMatch(/case 1 .* kei +resolved dismiss +paid by hand/);

  for (const decision of ["pay", "reverse"]) {
    await expect(fixture.resolve("a", decision)).rejects.toThrow(
      'in case 1, kei decided to dismiss it, with the reason "paid by hand"',
    );
  }
  await fixture.run(after(1));
  expect(fixture.paid()).toEqual([]);

  const [resolved] = await fixture.resolve("a", "pay", undefined, { override: true });
  expect(resolved.trail.at(-1).reason).toContain("overrides an earlier dismissal");
  await fixture.run(after(1));
  expect(fixture.paid()).toEqual(["a 1200"]);
  expect((await fixture.cases("resolved")).map((it) => it.paid)).toEqual([1200, 1200]);
});

it("shows the sum that an earlier decision paid, and pays only the rest", async () => {
  const fixture = await resentAfter("pay", 900);
  const [found] = await fixture.cases();
  expect(found).toMatchObject({
    paid: 900,
    needsOverride: false,
    history: [
      { action: "resolved", amount: 900 },
      { action: "carried_out", amount: 900 },
    ],
  });
  expect(caseText(found)).toContain("Paid out for it so far: JPY 900");

  await expect(fixture.resolve("a", "pay", 2100)).rejects.toThrow("from JPY 0 to JPY 1,200");
  await fixture.resolve("a", "pay", 1200);
  await fixture.run(after(1));
  expect(fixture.paid()).toEqual(["a 300", "a 900"]);
});

it("leaves a dismissed sale out when a whole class is resolved", async () => {
  const fixture = await resentAfter("dismiss");
  fixture.platform([sale("b", 500)]);
  fixture.journal([sale("b", 500), sale("b", 500)]);
  await fixture.run(after(1));

  await using desk = await openDesk(fixture.dataDir);
  const outcome = await desk.resolutions.resolve(
    { status: "open", class: "duplicate" },
    { decision: "pay", reason: "once" },
    { name: "kei" },
  );
  expect(outcome).toMatchObject({ resolvedIds: [3], leftOpen: [{ id: 2 }] });
  await fixture.run(after(1));
  expect([fixture.paid(), await fixture.open()]).toEqual([["b 500"], ["duplicate a"]]);
});

it("remembers a dismissal from when the sale was known only by its serial", async () => {
  const fixture = reconcileFixture({ journalWithin: "0d" });
  fixture.platform([sale("other", 1)]);
  fixture.journal([{ serial: "r-1", amount: 700, paidAt: DAY }, sale("other", 1, { paidAt: DAY })]);
  await fixture.run();
  await fixture.resolve("shop#r-1", "dismiss");

  fixture.platform([sale("a", 700, { serial: "r-1" })]);
  await fixture.run();
  expect(fixture.paid()).toEqual(["other 1"]);
  expect(await fixture.cases()).toMatchObject([
    { class: "late_match", subject: "a", needsOverride: true, history: [{ caseId: 1 }] },
  ]);
});

it("does not pay the rest of a dismissed sale by itself after an override paid a part", async () => {
  const fixture = reconcileFixture({ journalWithin: "0d" });
  const other = sale("other", 1);
  fixture.platform([sale("a", 1200), other]);
  fixture.journal([other]);
  await fixture.run();
  await fixture.resolve("a", "dismiss", undefined, { reason: "1,000 paid by hand" });
  fixture.journal([sale("a", 1200, { status: "pending" })]);
  await fixture.run();
  await fixture.resolve("a", "pay", 200, { override: true });
  await fixture.run();

  fixture.journal([sale("a", 1200)]);
  await fixture.run();
  expect(fixture.paid()).toEqual(["a 200", "other 1"]);
  expect(await fixture.cases()).toMatchObject([
    { class: "late_match", paid: 200, needsOverride: true },
  ]);
});

it("shows an open case in the currency and with the merchant of the corrected record", async () => {
  const fixture = reconcileFixture();
  fixture.platform([sale("a", 1000)]);
  fixture.journal([sale("a", 1000), sale("a", 1000)]);
  await fixture.run();
  fixture.platform([sale("a", "10.00", { currency: "USD", merchantId: "cafe" })]);
  await fixture.run();
  expect(await fixture.cases()).toMatchObject([
    { id: 1, amount: 1000, currency: "USD", merchantId: "cafe" },
  ]);
});

it("never sets a sum that was paid in one currency against an amount in another", async () => {
  const fixture = reconcileFixture({ journalWithin: "0d" });
  fixture.platform([sale("other", 1)]);
  fixture.journal([sale("a", "10.00", { currency: "USD" }), sale("other", 1)]);
  await fixture.run();
  await fixture.resolve("a", "pay");
  await fixture.run();

  fixture.platform([sale("a", 1500)]);
  await fixture.run();
  await fixture.run();
  expect(await fixture.cases()).toMatchObject([
    {
      summary: expect.stringContaining("paid out as USD 10.00, and is now reported in JPY"),
      paid: 1000,
      currency: "USD",
      decisions: ["dismiss"],
    },
  ]);
  await fixture.resolve("a", "dismiss");
  await fixture.run();
  expect([fixture.paid(), await fixture.open()]).toEqual([["a 10.00", "other 1"], []]);
});

it("limits a refund to its own copies, whatever other refunds the sale has", async () => {
  const fixture = reconcileFixture();
  const rows = [sale("a", 1000), sale("a", -100), sale("a", -100), sale("a", -400)];
  fixture.platform(rows);
  fixture.journal(rows);
  await fixture.run();
  await expect(fixture.resolve("a", "pay", -201)).rejects.toThrow("from JPY -200 to JPY 0");
  await fixture.resolve("a", "pay", -200);
});

it("states each side's amount, and the limit, in its own currency", async () => {
  const fixture = reconcileFixture();
  fixture.platform([sale("a", 10), sale("b", "10.00", { currency: "USD" })]);
  fixture.journal([sale("a", "10.00", { currency: "USD" }), sale("b", 5000)]);
  await fixture.run();
  expect((await fixture.cases()).map((it) => it.summary)).toEqual([
    "the amounts or currencies differ: platform JPY 10, merchant USD 10.00",
    "the amounts or currencies differ: platform USD 10.00, merchant JPY 5,000",
  ]);
  await expect(fixture.resolve("a", "pay", 1000)).rejects.toThrow("to JPY 10,");
  await expect(fixture.resolve("b", "pay", 1001)).rejects.toThrow(
    "to USD 10.00, the most that any record shows; you gave USD 10.01",
  );
});

it("opens again a decision that format 1 took without an override", async () => {
  const fixture = await resentAfter("dismiss");
  await fixture.resolve("a", "pay", undefined, { override: true });
  {
    using sqlite = new DatabaseSync(join(fixture.dataDir, "reconcile/desk.sqlite"));
    const later = ["currency_corrections", "restores", "lost_payout_lines", "withheld_payouts"];
    for (const table of [...later, "resolutions", "approval_limits"])
      sqlite.exec(`DROP TABLE ${table}`);
    sqlite.exec("DROP INDEX payouts_by_run; ALTER TABLE cases DROP COLUMN awaits_resolution");
    sqlite.exec("ALTER TABLE cases DROP COLUMN paid; PRAGMA user_version = 1");
  }
  await fixture.run(after(1));
  expect([fixture.paid(), await fixture.open()]).toEqual([[], ["duplicate a"]]);
});
