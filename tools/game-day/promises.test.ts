import { describe, expect, it } from "vitest";
import { judge } from "./promises.ts";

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
  crowd: {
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
  night: { comparison: exact, expected: effects, actual: effects, kills: 2 },
};

const checksOf = (changes) => judge({ ...goodDay, ...changes }).flatMap(({ checks }) => checks);
const crowd = (changes) => ({ crowd: { ...goodDay.crowd, ...changes } });
const night = (changes) => ({ night: { ...goodDay.night, ...changes } });
const campaign = (changes) => ({ campaign: { ...goodDay.campaign, ...changes } });

/** In the order of the checks: each day breaks that one check, and no other. */
const badDays = {
  "a core payment fails": crowd({ coreFailed: 1 }),
  "a core payment waits out an outage": crowd({ slowestCoreMs: 5000 }),
  "a checkout outlasts its deadline": { lateRewards: 1 },
  "a reward stays pending": {
    payments: [paid, { ...paid, rewardOutcome: "pending", rewardAmount: 0 }],
  },
  "the answers pass the budget": campaign({ budget: 150, stranded: 0, remaining: -50 }),
  "the books miss a grant": campaign({ granted: 100, remaining: 150 }),
  "the campaign never closes": campaign({ status: "open" }),
  "a reward follows the closing": { closedAt: "2026-12-04T00:00:00Z" },
  "a reward is credited twice": { events: [credit, credit] },
  "an event is lost": { published: new Set() },
  "the books do not balance": { verifyFailure: "Verification failed." },
  "a planted fault is missed": night({ comparison: { ...exact, isExact: false } }),
  "a rerun pays twice": night({ actual: { ...effects, paidOut: 2000 } }),
  "somebody is overtaken": crowd({ calledOutOfOrder: 1 }),
  "somebody is thrown out": crowd({ thrownOut: 1 }),
  "the shop queues": { samples: [second, second, { ...second, slowAnswers: 1 }] },
  "answers are slow": { samples: [second, second, { ...second, latencyP99Ms: 900 }] },
  "the shop runs hot": { samples: [second, second, { ...second, cpu: 1 }] },
  "the shop is left idle": { samples: [{ ...second, cpu: 0.1 }] },
};

describe("the game day's checks", () => {
  it("all hold on a good day, and each has a bad day below", () => {
    expect(checksOf({}).map(({ holds }) => holds)).toEqual(Object.keys(badDays).map(() => true));
  });

  it("allow for a reward that the night took back", () => {
    const events = [credit, { ...credit, type: "RewardReversedEvent" }];
    const checks = checksOf({ events, ...campaign({ granted: 0, remaining: 250 }) });
    expect(checks.filter(({ holds }) => !holds)).toEqual([]);
  });

  it.each(Object.entries(badDays).map((day, index) => [...day, index]))(
    "fail when %s",
    (_, changes, index) => {
      expect(checksOf(changes).flatMap(({ holds }, at) => (holds ? [] : [at]))).toEqual([index]);
    },
  );
});
