import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { loadConfig } from "../../service/config/load.ts";
import { createLogger } from "../../service/log.ts";
import { Secrets } from "../../service/secrets.ts";
import { copyOfRelease, LAKE_KEY } from "../../test/formats/fixture.ts";
import { openDesk } from "../index.ts";
import { after, DAY, reconcileFixture, sale } from "../testing/fixture.ts";

const PAGE = { offset: 0, limit: 100 };
const SHOP = { merchant: "shop", currency: "JPY", ...PAGE };

async function historyOf(dataDir, loaded, environment) {
  const desk = await openDesk(dataDir);
  onTestFinished(() => desk[Symbol.asyncDispose]());
  const log = createLogger("test", "silent");
  return { desk, history: desk.payoutHistory({ loaded, secrets: new Secrets(environment), log }) };
}

it("explains payouts by their sales, refunds, fee and carried sums, after their files are collected", async () => {
  const fixture = reconcileFixture({ payouts: { fee: "10%" } });
  const nights = [
    [sale("Big-1", 10_000), sale("=odd", 2000)],
    [sale("Big-1", -5000), sale("small", 1000)],
    [sale("last", 9000)],
  ];
  const runs = [];
  for (const [index, sales] of nights.entries()) {
    const dated = sales.map((it) => ({ ...it, paidAt: `${after(index)} 12:00:00` }));
    fixture.platform(dated);
    fixture.journal(dated, after(index));
    runs.push(await fixture.run(after(index)));
  }
  const published = runs[0].payout.files.map((name) =>
    readFileSync(join(fixture.payoutFolder, name)),
  );
  rmSync(fixture.payoutFolder, { recursive: true });

  const { history } = await historyOf(fixture.dataDir, fixture.loaded, {});
  expect(await history.list({ merchant: "HO", from: DAY, to: DAY, ...PAGE })).toMatchObject({
    payouts: [{ run: 1, day: DAY, merchantId: "shop", amount: 10_800 }],
    total: 1,
  });
  expect(await history.explain(2, SHOP)).toMatchObject({
    fee: -400,
    amount: 0,
    carried: -3600,
    previousRun: 1,
    nextRun: 3,
    breakdown: { sales: { count: 1, sum: 1000 }, refunds: { count: 1, sum: -5000 }, total: 2 },
  });
  expect(await history.explain(3, SHOP)).toMatchObject({ brought: -3600, amount: 4500 });
  expect((await history.explain(1, { ...SHOP, search: "=O" })).breakdown.lines).toMatchObject([
    { transactionSn: "=odd" },
  ]);
  expect((await history.findLines({ search: "big-" })).lines).toMatchObject([
    { run: 2, amount: -5000 },
    { run: 1, amount: 10_000, runDay: DAY },
  ]);
  const copies = await Promise.all(runs[0].payout.files.map((name) => history.payoutFile(1, name)));
  expect(copies.map((path) => readFileSync(path))).toEqual(published);
  await expect(history.payoutFile(2, runs[0].payout.files[0])).rejects.toThrow("no such file");
});

it("explains the payouts of release 0.1.0 from their files, or else from the lake", async () => {
  const copy = copyOfRelease("0.1.0");
  onTestFinished(() => copy[Symbol.dispose]());
  const loaded = await loadConfig({ config: copy.at("surgegate.yaml") });
  const { desk, history } = await historyOf(copy.dataDir, () => loaded, {
    SURGEGATE_LAKE_KEY: LAKE_KEY,
  });
  const explained = await history.explain(2, SHOP);
  expect(explained.breakdown.lines).toMatchObject([
    { transactionSn: "case-paid", amount: 2700, caseIds: [3] },
  ]);
  const [sales, transfers] = explained.files;
  const original = readFileSync(await history.payoutFile(2, sales), "utf8");

  rmSync(copy.at("data/reconcile/payouts"), { recursive: true });
  const withoutKey = (await historyOf(copy.dataDir, () => loaded, {})).history;
  expect(await withoutKey.explain(2, SHOP)).toEqual({ ...explained, breakdown: null });
  expect((await withoutKey.findLines({ search: "case" })).unsearchedRuns).toEqual([2, 1]);

  expect(await history.explain(2, SHOP)).toEqual(explained);
  expect(readFileSync(await history.payoutFile(2, sales), "utf8")).toBe(original);
  await expect(history.payoutFile(2, transfers)).rejects.toThrow("has been taken from");
  expect(readFileSync(await history.reportFile(await desk.run(1), "files.csv"), "utf8")).toContain(
    "platform/2025-06-02.csv",
  );
});
