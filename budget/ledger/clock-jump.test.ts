// The wall clock of this process jumps, under a sidecar and a ledger on a real Redis.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, it, vi } from "vitest";
import { acceptWallClock } from "../../service/clock/stored-readings.ts";
import { RedisConnection } from "../store/index.ts";
import { call, campaignAt, startBudget } from "../../test/support/budget.ts";

const DAY_MS = 86_400_000;
const realNow = Date.now;
const jumpBy = (ms) => vi.spyOn(Date, "now").mockImplementation(() => realNow() + ms);
afterEach(() => vi.restoreAllMocks());

const trustsClock = async ({ url }) => (await call(`${url}/readyz`)).body.checks.clock;
const purchase = (id, more = {}) => ({ transactionSn: id, userId: id, amount: 1000, ...more });

/** A zone in which it is about noon, so that no real midnight passes during a test. */
function middayZone() {
  const hoursWest = new Date().getUTCHours() - 12;
  return `Etc/GMT${hoursWest < 0 ? "" : "+"}${hoursWest}`;
}

/** The day's whole budget is granted, and on hold for 30 days. */
async function spendToday(budget) {
  const campaign = await budget.campaign({
    creditAfter: "30d",
    dailyBudget: 200,
    timeZone: middayZone(),
  });
  expect(await campaign.reward(purchase("ann"))).toMatchObject({ rewardAmount: 200 });
  await budget.booked(campaign.name);
  return campaign;
}

const credited = async (budget, { name }) =>
  (await budget.events(name)).filter((event) => event.type === "RewardCreditedEvent").length;

async function expectNothingMoves(budget, campaign, sidecar) {
  expect([await trustsClock(sidecar), await trustsClock(budget.ledger)]).toEqual([false, false]);
  const dated = { purchasedAt: new Date(Date.now()).toISOString() };
  for (const sent of [purchase(crypto.randomUUID()), purchase(crypto.randomUUID(), dated)]) {
    const answer = await campaignAt(sidecar.url, campaign.name).reward(sent);
    expect(answer).toMatchObject({ outcome: "capped", rewardAmount: 0 });
  }
  await budget.booked(campaign.name);
  expect(await credited(budget, campaign)).toBe(0);
}

async function restart(budget) {
  await Promise.all([budget.sidecar.stop(), budget.ledger.stop()]);
  await budget.startLedger();
  budget.sidecar = await budget.addSidecar();
}

it("holds credits and the day through a jump and restarts, and goes on once it is undone", async () => {
  await using budget = await startBudget();
  const campaign = await spendToday(budget);
  jumpBy(40 * DAY_MS);
  await expectNothingMoves(budget, campaign, budget.sidecar);
  await restart(budget);
  await expectNothingMoves(budget, campaign, budget.sidecar);

  // As in a new pod, only Redis's clock is left to tell.
  rmSync(join(budget.dataDir, "clocks"), { recursive: true });
  await restart(budget);
  await expectNothingMoves(budget, campaign, budget.sidecar);

  vi.restoreAllMocks();
  await expect.poll(() => trustsClock(budget.ledger)).toBe(true);
  await expect.poll(() => trustsClock(budget.sidecar)).toBe(true);
  expect(await credited(budget, campaign)).toBe(0);
});

it("waits for an operator when Redis's clock jumped too", async () => {
  await using budget = await startBudget();
  const campaign = await spendToday(budget);
  jumpBy(40 * DAY_MS);
  // Redis runs on the machine's real clock, so its share in the jump has to be played.
  vi.spyOn(RedisConnection.prototype, "timeMs").mockImplementation(async () => Date.now());
  await restart(budget);
  await expectNothingMoves(budget, campaign, budget.sidecar);

  expect(await acceptWallClock(budget.dataDir)).toEqual(["ledger", "sidecar"]);
  await expect.poll(() => credited(budget, campaign)).toBe(1);
  await expect.poll(() => trustsClock(budget.sidecar)).toBe(true);
  const answer = await campaignAt(budget.sidecar.url, campaign.name).reward(purchase("bob"));
  expect(answer).toMatchObject({ outcome: "granted" });
});
