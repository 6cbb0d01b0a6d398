// The five promises, each judged from what the clients saw and what the books hold.
import { isDeepStrictEqual } from "node:util";
import { describeComparison } from "../sample-payments/compare.ts";
import type { Summary } from "../rehearsal/load-stats.ts";
import { REWARD_DEADLINE_MS } from "../demo-shop/deadline.ts";
import { CPU_LIMIT } from "../demo-shop/signal.ts";
import { SLOW_MS } from "../demo-shop/storefront.ts";
import { median } from "../shared/statistics.ts";
import type { Books } from "./records.ts";
import { OUTAGE_MS } from "./events.ts";
import type { Night } from "./reconciliation.ts";
import type { Sample } from "./samples.ts";
import { LATENCY_TARGET_MS } from "./site.ts";

/** A payment that waited for a frozen part takes longer. The shop itself gives up after 1 s. */
const SLOWEST_CORE_MS = OUTAGE_MS / 3;
/** When the Worker comes back, everyone whom it held up arrives at once. */
const BAD_SECONDS = { atShop: 0.05, atClients: 0.1 };
const HOT_CPU = 0.85;
const TYPICAL_CPU = { least: CPU_LIMIT / 2, most: CPU_LIMIT + 0.05 };

/** What was seen while the crowd was there. */
export interface Daytime {
  crowd: Summary;
  samples: Sample[];
  /** When the campaign was first seen to be closed, in ISO 8601. */
  closedAt: string;
}

export type Evidence = Daytime & Books;

export interface Check {
  words: string;
  holds: boolean;
}

export interface Verdict {
  promise: string;
  checks: Check[];
}

const count = (value: number): string => value.toLocaleString("en");
const percent = (share: number): string => `${Math.round(share * 100)}%`;
const none = (found: number, what: string): Check => ({
  words: `${count(found)} ${what}`,
  holds: found === 0,
});

function paymentsNeverWait({ crowd, lateRewards, payments }: Evidence): Check[] {
  const pending = payments.filter((payment) => payment.rewardOutcome === "pending");
  return [
    {
      words: `${crowd.coreFailed} of ${count(crowd.corePayments)} core payments failed`,
      holds: crowd.coreFailed === 0 && crowd.corePayments > 0,
    },
    {
      words: `the slowest of them took about ${count(crowd.slowestCoreMs)} ms`,
      holds: crowd.slowestCoreMs <= SLOWEST_CORE_MS,
    },
    none(lateRewards, `checkouts waited over ${REWARD_DEADLINE_MS} ms for a reward's answer`),
    none(pending.length, "rewards were still pending at the end"),
  ];
}

function budgetHolds({ payments, campaign, events, closedAt }: Evidence): Check[] {
  const { budget, granted, stranded, remaining, status } = campaign;
  const answered = payments.reduce((sum, payment) => sum + payment.rewardAmount, 0);
  // The night reverses some payments, and their rewards with them.
  const takenBack = events
    .filter((event) => event.type === "RewardReversedEvent")
    .reduce((sum, event) => sum + (event.reward_amount ?? 0), 0);
  const late = payments.filter((it) => it.paidAt > closedAt && it.rewardOutcome === "granted");
  return [
    {
      words: `checkouts were promised ¥${count(answered)} of ¥${count(budget)}`,
      holds: answered <= budget && remaining >= 0,
    },
    {
      words: `the books hold ¥${count(granted)} granted, ¥${count(takenBack)} taken back, ¥${count(stranded)} stranded and ¥${count(remaining)} remaining`,
      holds: granted + takenBack === answered && granted + stranded + remaining === budget,
    },
    { words: `the campaign was ${status} at the end`, holds: status === "closed" },
    none(late.length, "purchases after the closing got a reward"),
  ];
}

function nightIsRight({ comparison, expected, actual, kills }: Night): Check[] {
  const effects = ({ findings, paidOut }: Night["actual"]): string =>
    `${findings.length} findings and ¥${count(paidOut)} paid out`;
  return [
    { words: `reconciliation ${describeComparison(comparison)}`, holds: comparison.isExact },
    {
      words: `after ${kills} kills it left ${effects(actual)}; undisturbed, ${effects(expected)}`,
      holds: kills > 0 && isDeepStrictEqual(actual, expected),
    },
  ];
}

function creditedOnce(evidence: Evidence): Check[] {
  const { payments, events, published, verifyFailure, night } = evidence;
  const credits = events.filter((event) => event.type === "RewardCreditedEvent");
  const creditsOf = Map.groupBy(credits, (event) => event.transaction_sn);
  const grants = payments.filter((payment) => payment.rewardOutcome === "granted");
  const right = grants.filter(({ transactionSn, rewardAmount }) => {
    const [first, second] = creditsOf.get(transactionSn) ?? [];
    return first?.reward_amount === rewardAmount && second === undefined;
  });
  return [
    {
      words: `${count(right.length)} of ${count(grants.length)} rewards were credited once, in ${count(credits.length)} credits`,
      holds:
        grants.length > 0 && right.length === grants.length && credits.length === grants.length,
    },
    none(
      events.filter((event) => !published.has(event.event_id)).length,
      "events never reached Kafka",
    ),
    { words: verifyFailure ?? "the books balance, and Redis agrees", holds: !verifyFailure },
    ...nightIsRight(night),
  ];
}

function lineIsFair({ crowd }: Evidence): Check[] {
  return [
    {
      words: `${count(crowd.calledOutOfOrder)} of ${count(crowd.admitted)} visitors got ahead of somebody`,
      holds: crowd.calledOutOfOrder === 0 && crowd.admitted > 0,
    },
    none(crowd.thrownOut, "visitors with a pass were thrown out"),
  ];
}

/** Over the whole day, outages included. */
function backendIsSteered({ samples }: Evidence): Check[] {
  function seldom(what: string, most: number, isBad: (sample: Sample) => boolean): Check {
    const share = samples.filter(isBad).length / samples.length;
    return {
      words: `${what} in ${percent(share)} of seconds`,
      holds: share <= most,
    };
  }
  const typicalCpu = median(samples.map((sample) => sample.cpu));
  return [
    seldom(
      `the shop took over ${SLOW_MS} ms on a request`,
      BAD_SECONDS.atShop,
      (it) => it.slowAnswers !== 0,
    ),
    seldom(
      `the P99 that clients saw was over ${LATENCY_TARGET_MS} ms`,
      BAD_SECONDS.atClients,
      (it) => it.latencyP99Ms > LATENCY_TARGET_MS,
    ),
    seldom(`CPU was over ${percent(HOT_CPU)}`, BAD_SECONDS.atShop, (it) => it.cpu > HOT_CPU),
    {
      words: `the median CPU was ${percent(typicalCpu)}, for a limit of ${percent(CPU_LIMIT)}`,
      holds: typicalCpu >= TYPICAL_CPU.least && typicalCpu <= TYPICAL_CPU.most,
    },
  ];
}

export function judge(evidence: Evidence): Verdict[] {
  return [
    { promise: "Payments never wait on us", checks: paymentsNeverWait(evidence) },
    { promise: "The budget is never overspent", checks: budgetHolds(evidence) },
    { promise: "Every granted reward is credited once", checks: creditedOnce(evidence) },
    { promise: "The line is fair", checks: lineIsFair(evidence) },
    { promise: "Admissions steer the backend to its targets", checks: backendIsSteered(evidence) },
  ];
}

export const isKept = ({ checks }: Verdict): boolean => checks.every((check) => check.holds);
