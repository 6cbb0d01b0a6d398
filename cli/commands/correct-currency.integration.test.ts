import { renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execaNode } from "execa";
import { expect, it } from "vitest";
import { declareDeskRestore } from "../../reconcile/index.ts";
import { after, DAY, reconcileFixture, sale, SOURCES } from "../../reconcile/testing/fixture.ts";
import { packageFile } from "../../service/package-file.ts";
import { call, campaignAt, startBudget } from "../../test/support/budget.ts";

const buy = (transactionSn) => ({ transactionSn, userId: "u", amount: 1000 });
const granted = { outcome: "granted", rewardAmount: 200 };
const checks = async ({ url }) => (await call(`${url}/readyz`)).body.checks;

function correctCurrency(folder, dataDir, config, ...codes) {
  const file = join(folder, "surgegate.yaml");
  writeFileSync(file, JSON.stringify(config));
  const args = ["ledger", "correct-currency", ...codes, "--config", file, "--data", dataDir];
  return execaNode(packageFile("bin/surgegate.js"), args, { reject: false, ipc: false });
}

/** Stops the sidecar and the ledger, and starts them on the config as `change` leaves it. */
async function restart(budget, name, change) {
  await budget.sidecar.stop();
  await budget.ledger.stop();
  await change();
  await budget.startLedger();
  budget.sidecar = await budget.addSidecar();
  return campaignAt(budget.sidecar.url, name);
}

async function expectRefusals(budget, campaign, advice) {
  const refusal = {
    status: 503,
    code: "currency_changed",
    detail: expect.stringContaining(advice),
  };
  for (const path of ["rewards", "quotes"]) {
    const ask = async () => (await call(`${campaign.url}/${path}`, buy("new"))).body;
    await expect.poll(ask).toMatchObject(refusal);
  }
  await expect.poll(() => checks(budget.ledger)).toMatchObject({ currencies: false });
  expect(await checks(budget.sidecar)).toMatchObject({ campaigns: false });
  expect(await campaign.reward(buy("old"))).toEqual(granted);
  const refund = await campaign.refund("old", { refundId: "r", amount: 500 });
  expect(refund).toEqual({ outcome: "refunded", rewardAmount: 100 });
}

it("grants nothing after a restart in another currency, until the file is put right", async () => {
  await using budget = await startBudget();
  const { name, reward } = await budget.campaign();
  await reward(buy("old"));
  await budget.booked(name);

  // With the ledger still running, Redis has money to grant, so only the sidecar's refusal stops it.
  budget.changeCampaign(name, { currency: "USD" });
  await expectRefusals(
    budget,
    campaignAt((budget.sidecar = await budget.addSidecar()).url, name),
    "Change it back",
  );

  const campaign = await restart(budget, name, () => budget.redis.flushall());
  await expectRefusals(budget, campaign, "booked in JPY, but the config says USD");
  budget.changeCampaign(name, { currency: "JPY" });
  expect(await campaign.reward(buy("new"))).toEqual(granted);
  await expect.poll(() => budget.wallet("u")).toEqual({ JPY: { accrued: 0, credited: 300 } });
});

it("opens books and a Redis that were stored under YEN, and gives them JPY", async () => {
  await using budget = await startBudget();
  const { name, reward } = await budget.campaign();
  await reward(buy("old"));
  const campaign = await restart(budget, name, async () => {
    for (const table of ["ledger_campaigns", "ledger_journal"]) {
      await budget.books.db.updateTable(table).set({ currency: "YEN" }).execute();
    }
    await budget.redis.hset(`campaign:state:{${name}}`, "currency", "YEN");
  });
  await expectRefusals(budget, campaign, '"surgegate ledger correct-currency YEN JPY"');
  expect(await budget.wallet("u")).toEqual({ YEN: { accrued: 0, credited: 100 } });
  expect(await budget.verify()).toMatchObject({ ok: true });

  const campaigns = {
    [name]: { currency: "JPY", budget: 1 },
    other: { currency: "USD", budget: 1 },
  };
  const run = (...codes) =>
    correctCurrency(budget.dataDir, budget.dataDir, { campaigns }, ...codes);
  expect((await run("YEN", "USD")).stderr).toContain(`the config has ${name} in JPY, not USD`);
  expect((await run("JPY", "USD")).stderr).toContain("JPY is an ISO 4217 code");
  expect((await run("YEN", "JPY")).stdout).toContain(`Now booked in JPY: ${name}.`);

  expect(await campaign.reward(buy("new"))).toEqual(granted);
  await budget.booked(name);
  expect(await campaign.status()).toMatchObject({ currency: "JPY", granted: 300, stranded: 0 });
  expect(await budget.wallet("u")).toEqual({ JPY: { accrued: 0, credited: 300 } });
  const events = await budget.events(name);
  expect(new Set(events.map((event) => event.currency))).toEqual(new Set(["JPY"]));
  expect(events.filter(({ type }) => type === "CurrencyCorrectedEvent")).toMatchObject([
    { previous_currency: "YEN" },
  ]);
  expect(await budget.verify()).toMatchObject({ ok: true });
  expect(await checks(budget.ledger)).toMatchObject({ currencies: true });
});

it.each(["major", "minor"])(
  "gives JPY to a desk that read YEN in %s units, and then pays each sale once",
  async (amountsIn) => {
    const { payments, tills } = SOURCES;
    const sources = { payments: { ...payments, amountsIn }, tills: { ...tills, amountsIn } };
    const fixture = reconcileFixture({ sources });
    const underYen = fixture.loaded();
    underYen.config.reconcile.currency = "YEN";

    const [paid, waiting, decided] = [
      sale("paid", 1200),
      sale("waiting", 700),
      sale("decided", 900),
    ];
    const inDebt = [sale("big", 5000, { merchantId: "kiosk" })];
    const refund = { ...inDebt[0], amount: -3000, paidAt: `${after(1)} 12:00:00` };
    fixture.platform([paid, decided, sale("dropped", 400), ...inDebt]);
    fixture.journal([paid, { ...decided, amount: 800 }], DAY);
    fixture.journal(inDebt, DAY, "kiosk");
    await fixture.run(DAY, { loaded: underYen });
    fixture.platform([{ ...waiting, paidAt: refund.paidAt }, refund]);
    fixture.journal([refund], after(1), "kiosk");
    await fixture.run(after(1), { loaded: underYen });
    await fixture.resolve("decided", "pay", amountsIn === "major" ? 80_000 : 800);

    await expect(fixture.run(after(2))).rejects.toThrow("correct-currency YEN JPY");
    for (const _ of ["once", "again"]) {
      const result = await correctCurrency(
        fixture.folder,
        fixture.dataDir,
        fixture.input,
        "YEN",
        "JPY",
      );
      expect(result.stdout).toContain("The audit desk reads YEN as JPY.");
    }
    const [decidedCase] = await fixture.cases("resolved");
    expect(decidedCase).toMatchObject({ currency: "JPY", amount: 900 });
    expect(decidedCase.evidence.map((it) => `${it.currency} ${it.amount}`)).toEqual([
      "JPY 900",
      "JPY 800",
    ]);
    expect(decidedCase.trail.at(-1)).toMatchObject({ decision: "pay", amount: 800 });
    expect(await fixture.events("PaymentReversedEvent")).toMatchObject([
      { currency: "JPY", amount: 400 },
    ]);

    // A paid sale comes again, in a file that still says YEN. The kiosk's new sale covers its debt.
    const later = sale("later", 3500, { merchantId: "kiosk", paidAt: `${after(2)} 12:00:00` });
    fixture.platform([
      { ...paid, currency: "YEN" },
      { ...later, currency: "JPY" },
    ]);
    fixture.journal([{ ...waiting, paidAt: refund.paidAt }], after(1));
    fixture.journal([later], after(2), "kiosk");
    const run = await fixture.run(after(2));
    expect(run.payout.sums).toEqual({ JPY: 800 + 700 + (3500 - 3000) });
    expect([await fixture.open(), run.reversals.count]).toEqual([[], 0]);
  },
);

it("pays nothing again that a run under YEN paid, when a restore has lost that run", async () => {
  const fixture = reconcileFixture({ payouts: { folder: "payouts" } });
  const underYen = fixture.loaded();
  underYen.config.reconcile.currency = "YEN";
  const deliver = (ofPlatform, ofTill = ofPlatform) => {
    fixture.platform(ofPlatform);
    fixture.journal(ofTill, DAY);
  };
  deliver([sale("early", 100), sale("decided", 900)], [sale("early", 100), sale("decided", 800)]);
  await fixture.run(DAY, { loaded: underYen });
  fixture.snapshotTo(join(fixture.folder, "backup"));
  await fixture.resolve("decided", "pay", 80_000);
  deliver([sale("lost", 1200)]);
  expect((await fixture.run(DAY, { loaded: underYen })).payout.sums).toEqual({ YEN: 200_000 });

  fixture.remove("data");
  renameSync(join(fixture.folder, "backup"), fixture.dataDir);
  await declareDeskRestore(fixture.dataDir, { cause: "declared", by: "ops" });
  await expect(fixture.run()).rejects.toThrow("correct-currency YEN JPY");
  await correctCurrency(fixture.folder, fixture.dataDir, fixture.input, "YEN", "JPY");
  deliver([sale("new", 500)]);
  expect((await fixture.run()).payout.sums).toEqual({ JPY: 500 });
  expect(await fixture.open()).toEqual([]);
});
