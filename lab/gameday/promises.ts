// The five promises, each judged from what the clients saw and what the books hold.
import type { Summary } from "../crowd/tally.ts";
import { describeComparison } from "../reconcile-day.ts";
import { median } from "../statistics.ts";
import type { Books } from "./evidence.ts";
import { CPU_LIMIT, LATENCY_TARGET_MS } from "./site.ts";

const REWARD_DEADLINE_MS = 250;

/** One second of the day. */
export interface Sample {
  second: number;
  latencyP99Ms: number;
  /** The shop's own figure, from 0 to 1. */
  cpu: number;
  admitted: number;
  purchases: number;
  coreFailed: number;
}

export interface Evidence extends Books {
  crowd: Summary;
  samples: Sample[];
  /** When the campaign was first seen to be closed, in ISO 8601. */
  closedAt: string;
}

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

function paymentsNeverWait({ crowd, longestRewardWaitMs, payments }: Evidence): Check[] {
  const pending = payments.filter((payment) => payment.rewardOutcome === "pending");
  return [
    {
      words: `${crowd.coreFailed} of ${count(crowd.corePayments)} core payments failed`,
      holds: crowd.coreFailed === 0 && crowd.corePayments > 0,
    },
    {
      words: `the longest wait for a reward's answer was ${longestRewardWaitMs} ms`,
      holds: longestRewardWaitMs <= REWARD_DEADLINE_MS,
    },
    none(pending.length, "rewards were still pending at the end"),
  ];
}

function budgetHolds({ payments, campaign, closedAt }: Evidence): Check[] {
  const { budget, granted, stranded, remaining, status } = campaign;
  const answered = payments.reduce((sum, payment) => sum + payment.rewardAmount, 0);
  const late = payments.filter((it) => it.paidAt > closedAt && it.rewardOutcome === "granted");
  return [
    {
      words: `checkouts were promised ¥${count(answered)} of ¥${count(budget)}, and it is ${status}`,
      holds: answered <= budget && status === "closed",
    },
    {
      words: `¥${count(granted)} granted, ¥${count(stranded)} stranded and ¥${count(remaining)} remaining`,
      holds: granted + stranded + remaining === budget && remaining >= 0,
    },
    none(late.length, "purchases after the closing got a reward"),
  ];
}

function creditedOnce(evidence: Evidence): Check[] {
  const { payments, events, published, verifyFailure, reconciliation } = evidence;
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
    {
      words: `reconciliation ${describeComparison(reconciliation)}`,
      holds: reconciliation.isExact,
    },
  ];
}

function lineIsFair({ crowd }: Evidence): Check[] {
  return [
    none(crowd.calledOutOfOrder, `of ${count(crowd.admitted)} visitors were called out of order`),
    none(crowd.thrownOut, "visitors with a pass were thrown out"),
  ];
}

/** Over the whole day, outages included. */
function backendIsSteered({ samples }: Evidence): Check[] {
  const shareOf = (isBad: (sample: Sample) => boolean): number =>
    samples.filter(isBad).length / samples.length;
  const slow = shareOf((sample) => sample.latencyP99Ms > LATENCY_TARGET_MS);
  const hot = shareOf((sample) => sample.cpu > CPU_LIMIT + 0.2);
  const typicalCpu = median(samples.map((sample) => sample.cpu));
  return [
    {
      words: `P99 was over ${LATENCY_TARGET_MS} ms in ${percent(slow)} of seconds`,
      holds: slow <= 0.1,
    },
    {
      words: `CPU was over ${percent(CPU_LIMIT + 0.2)} in ${percent(hot)} of seconds`,
      holds: hot <= 0.1,
    },
    {
      words: `the median CPU was ${percent(typicalCpu)}, for a limit of ${percent(CPU_LIMIT)}`,
      holds: typicalCpu >= CPU_LIMIT / 2 && typicalCpu <= CPU_LIMIT + 0.07,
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
