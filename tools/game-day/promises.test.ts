import { describe, expect, it } from "vitest";
import { checkPromises } from "./promises.ts";

const paid = {
  transactionSn: "t1",
  paidAt: "2026-12-04T00:00:01Z",
  rewardOutcome: "granted",
  rewardAmount: 200,
};
const credit = {
  type: "RewardCreditedEvent",
  event_id: "e1",
  transaction_sn: "t1",
  reward_amount: 200,
};
const second = { latencyP99Ms: 20, cpu: 0.6, slowAnswers: 0 };
const effects = { findings: ["duplicate t0"], paidOut: 1000 };
const exact = { found: [], missed: [], unexpected: [], isExact: true };
const goodDay = {
  load: {
    corePayments: 10,
    coreFailed: 0,
    slowestCoreMs: 90,
    admitted: 5,
    calledOutOfOrder: 0,
    thrownOut: 0,
  },
  samples: [second, second, second],
  closedAt: "2026-12-04T00:00:09Z",
  payments: [paid],
  lateRewards: 0,
  campaign: { status: "closed", budget: 300, granted: 200, stranded: 50, remaining: 50 },
  events: [credit],
  published: new Set(["e1"]),
  verifyFailure: undefined,
  reconciliation: { comparison: exact, expected: effects, actual: effects, kills: 2 },
};

const checksOf = (changes, checksTiming = false) =>
  checkPromises({ ...goodDay, ...changes }, { checksTiming }).flatMap(({ checks }) => checks);
const load = (changes) => ({ load: { ...goodDay.load, ...changes } });
const reconciliation = (changes) => ({ reconciliation: { ...goodDay.reconciliation, ...changes } });
const campaign = (changes) => ({ campaign: { ...goodDay.campaign, ...changes } });

/** In the order of the checks: each day breaks that one check, and no other. */
const badDays = {
  "a core payment fails": load({ coreFailed: 1 }),
  "a core payment waits out an outage": load({ slowestCoreMs: 5600 }),
  "a checkout outlasts its deadline": { lateRewards: 1 },
  "a reward stays pending": {
    payments: [paid, { ...paid, rewardOutcome: "pending", rewardAmount: 0 }],
  },
  "the answers pass the budget": campaign({ budget: 150, stranded: 0, remaining: -50 }),
  "the books miss a grant": campaign({ granted: 100, remaining: 150 }),
  "the campaign never closes": campaign({ status: "open" }),
  "a reward follows the closing": { closedAt: "2026-12-04T00:00:00Z" },
  "a reward is credited twice": { events: [credit, credit] },
  "the books do not balance": { verifyFailure: "Verification failed." },
  "a planted fault is missed": reconciliation({ comparison: { ...exact, isExact: false } }),
  "a rerun pays twice": reconciliation({ actual: { ...effects, paidOut: 2000 } }),
  "an event is lost": { published: new Set() },
  "somebody is overtaken": load({ calledOutOfOrder: 1 }),
  "somebody is thrown out": load({ thrownOut: 1 }),
  "the shop queues": { samples: [second, second, { ...second, slowAnswers: 1 }] },
  "the shop is overloaded": { samples: [second, second, { ...second, cpu: 1 }] },
};

describe("the game day's checks", () => {
  it("all hold on a good day, and each has a bad day below", () => {
    expect(checksOf({}).map(({ passed }) => passed)).toEqual(Object.keys(badDays).map(() => true));
  });

  it("allow for a reward that reconciliation took back", () => {
    const events = [credit, { ...credit, type: "RewardReversedEvent" }];
    const checks = checksOf({ events, ...campaign({ granted: 0, remaining: 250 }) });
    expect(checks.filter(({ passed }) => !passed)).toEqual([]);
  });

  it.each(Object.entries(badDays).map((day, index) => [...day, index]))(
    "fail when %s",
    (_, changes, index) => {
      expect(checksOf(changes).flatMap(({ passed }, at) => (passed ? [] : [at]))).toEqual([index]);
    },
  );
});

describe("the checks that depend on the machine's speed", () => {
  const failuresOf = (changes, checksTiming) =>
    checksOf(changes, checksTiming).flatMap((check) => (check.passed ? [] : check.description));

  it("pass on a good day", () => {
    expect(failuresOf({}, true)).toEqual([]);
  });

  it.each([
    ["every core payment was answered within", load({ slowestCoreMs: 2001 })],
    ["the P99 that clients saw", { samples: [second, second, { ...second, latencyP99Ms: 501 }] }],
    ["the median CPU was 10%", { samples: [{ ...second, cpu: 0.1 }] }],
    ["the median CPU was 75%", { samples: [{ ...second, cpu: 0.75 }] }],
  ])('fail with "%s"', (description, changes) => {
    expect(failuresOf(changes, true)).toEqual([expect.stringContaining(description)]);
    expect(failuresOf(changes, false)).toEqual([]);
  });
});
