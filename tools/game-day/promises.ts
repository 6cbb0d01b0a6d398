// Checks the five promises against what the clients saw and what the stores hold afterwards.
import { isDeepStrictEqual } from "node:util";
import { describeComparison } from "../sample-payments/compare.ts";
import type { Summary } from "../rehearsal/load-stats.ts";
import { REWARD_DEADLINE_MS } from "../demo-shop/deadline.ts";
import { CPU_LIMIT } from "../demo-shop/signal.ts";
import { SLOW_MS } from "../demo-shop/storefront.ts";
import { median } from "../shared/statistics.ts";
import type { FinalRecords, MoneyRecords } from "./records.ts";
import { OUTAGE_MS } from "./events.ts";
import type { ReconciliationResult } from "./reconciliation.ts";
import type { Sample } from "./samples.ts";
import { LATENCY_TARGET_MS } from "./site.ts";

/** The slowest that a payment may be. The shop itself gives up on a request after 1 s. */
const MAX_CORE_MS = OUTAGE_MS / 3;
/** A payment that takes this long has waited for a part that was frozen or dead. */
const WAITED_FOR_OUTAGE_MS = OUTAGE_MS - 500;
/** Some seconds are overloaded, because everyone held up by a Worker outage arrives when it ends. */
const MAX_SHARE_OF_SECONDS = { atShop: 0.05, atClients: 0.1 };
const OVERLOADED_CPU = 0.85;
const MEDIAN_CPU = { min: CPU_LIMIT / 2, max: CPU_LIMIT + 0.05 };

/** What was observed while the load generator ran. */
export interface LoadObservations {
  load: Summary;
  samples: Sample[];
  /** When the campaign was first seen to be closed, in ISO 8601. */
  closedAt: string;
}

export type Observations = LoadObservations & FinalRecords;

export interface Check {
  description: string;
  passed: boolean;
}

/** A check that a busy machine can fail although the product is right. */
interface TimingCheck extends Check {
  target: string;
}

export interface PromiseResult {
  promise: string;
  checks: Check[];
}

export const count = (value: number): string => value.toLocaleString("en");
export const percent = (share: number): string => `${Math.round(share * 100)}%`;
export const none = (found: number, what: string): Check => ({
  description: `${count(found)} ${what}`,
  passed: found === 0,
});

export function paymentsNeverWait({
  load,
  lateRewards,
  payments,
}: Pick<Observations, "load" | "lateRewards" | "payments">): Check[] {
  const pending = payments.filter((payment) => payment.rewardOutcome === "pending");
  return [
    {
      description: `${load.coreFailed} of ${count(load.corePayments)} core payments failed`,
      passed: load.coreFailed === 0 && load.corePayments > 0,
    },
    {
      description: `the slowest of them took about ${count(load.slowestCoreMs)} ms, and an outage lasts ${count(OUTAGE_MS)} ms`,
      passed: load.slowestCoreMs < WAITED_FOR_OUTAGE_MS,
    },
    none(lateRewards, `checkouts waited over ${REWARD_DEADLINE_MS} ms for a reward's answer`),
    none(pending.length, "rewards were still pending at the end"),
  ];
}

/** `refunded` is the sum that checkouts were told had been taken back, which may be granted again. */
export function budgetHolds(
  { payments, campaign, events, closedAt }: MoneyRecords & { closedAt: string },
  refunded = 0,
): Check[] {
  const { budget, granted, stranded, remaining, status } = campaign;
  const answered = payments.reduce((sum, payment) => sum + payment.rewardAmount, 0);
  // Reconciliation reverses some payments, which takes their rewards back.
  const takenBack = events
    .filter((event) => event.type === "RewardReversedEvent")
    .reduce((sum, event) => sum + (event.reward_amount ?? 0), 0);
  const late = payments.filter((it) => it.paidAt > closedAt && it.rewardOutcome === "granted");
  return [
    {
      description: `checkouts were promised ¥${count(answered - refunded)} of ¥${count(budget)}`,
      passed: answered - refunded <= budget && remaining >= 0,
    },
    {
      description: `the books hold ¥${count(granted)} granted, ¥${count(takenBack)} taken back, ¥${count(stranded)} stranded and ¥${count(remaining)} remaining`,
      passed: granted + takenBack === answered && granted + stranded + remaining === budget,
    },
    { description: `the campaign was ${status} at the end`, passed: status === "closed" },
    none(late.length, "purchases after the closing got a reward"),
  ];
}

function reconciliationIsRight({
  comparison,
  expected,
  actual,
  kills,
}: ReconciliationResult): Check[] {
  const effects = ({ findings, paidOut }: ReconciliationResult["actual"]): string =>
    `${findings.length} findings and ¥${count(paidOut)} paid out`;
  return [
    { description: `reconciliation ${describeComparison(comparison)}`, passed: comparison.isExact },
    {
      description: `after ${kills} kills it left ${effects(actual)}; undisturbed, ${effects(expected)}`,
      passed: kills > 0 && isDeepStrictEqual(actual, expected),
    },
  ];
}

export function creditedOnce({
  payments,
  events,
  verifyFailure,
  reconciliation,
}: MoneyRecords): Check[] {
  const credits = events.filter((event) => event.type === "RewardCreditedEvent");
  const creditsOf = Map.groupBy(credits, (event) => event.transaction_sn);
  const grants = payments.filter((payment) => payment.rewardOutcome === "granted");
  const right = grants.filter(({ transactionSn, rewardAmount }) => {
    const [first, second] = creditsOf.get(transactionSn) ?? [];
    return first?.reward_amount === rewardAmount && second === undefined;
  });
  return [
    {
      description: `${count(right.length)} of ${count(grants.length)} rewards were credited once, in ${count(credits.length)} credits`,
      passed:
        grants.length > 0 && right.length === grants.length && credits.length === grants.length,
    },
    { description: verifyFailure ?? "the books balance, and Redis agrees", passed: !verifyFailure },
    ...reconciliationIsRight(reconciliation),
  ];
}

function reachedKafka({ events, published }: Observations): Check {
  const lost = events.filter((event) => !published.has(event.event_id));
  return none(lost.length, "events never reached Kafka");
}

function lineIsFair({ load }: Observations): Check[] {
  return [
    {
      description: `${count(load.calledOutOfOrder)} of ${count(load.admitted)} visitors got ahead of somebody`,
      passed: load.calledOutOfOrder === 0 && load.admitted > 0,
    },
    none(load.thrownOut, "visitors with a pass were thrown out"),
  ];
}

/** Passes when at most `maxShare` of all seconds are bad, including those during an outage. */
function rarely(what: string, maxShare: number, isBadBySecond: boolean[]): Check {
  const share = isBadBySecond.filter(Boolean).length / isBadBySecond.length;
  return { description: `${what} in ${percent(share)} of seconds`, passed: share <= maxShare };
}

function backendIsNotOverloaded({ samples }: Observations): Check[] {
  const isSlow = samples.map((sample) => sample.slowAnswers !== 0);
  const isOverloaded = samples.map((sample) => sample.cpu > OVERLOADED_CPU);
  return [
    rarely(`the shop took over ${SLOW_MS} ms on a request`, MAX_SHARE_OF_SECONDS.atShop, isSlow),
    rarely(`CPU was over ${percent(OVERLOADED_CPU)}`, MAX_SHARE_OF_SECONDS.atShop, isOverloaded),
  ];
}

/** The full game day includes these. For the short one, the benchmark `game-day/timing` has them. */
export function timingChecks({
  load,
  samples,
}: Observations): Record<"slowestPayment" | "clientLatency" | "medianCpu", TimingCheck> {
  const { atClients } = MAX_SHARE_OF_SECONDS;
  const isSlow = samples.map((sample) => sample.latencyP99Ms > LATENCY_TARGET_MS);
  const medianCpu = median(samples.map((sample) => sample.cpu));
  return {
    slowestPayment: {
      description: `every core payment was answered within about ${count(load.slowestCoreMs)} ms`,
      target: `${count(MAX_CORE_MS)} ms`,
      passed: load.slowestCoreMs <= MAX_CORE_MS,
    },
    clientLatency: {
      ...rarely(`the P99 that clients saw was over ${LATENCY_TARGET_MS} ms`, atClients, isSlow),
      target: percent(atClients),
    },
    medianCpu: {
      description: `the median CPU was ${percent(medianCpu)}, for a limit of ${percent(CPU_LIMIT)}`,
      target: `${percent(MEDIAN_CPU.min)} to ${percent(MEDIAN_CPU.max)}`,
      passed: medianCpu >= MEDIAN_CPU.min && medianCpu <= MEDIAN_CPU.max,
    },
  };
}

export function checkPromises(
  observations: Observations,
  { checksTiming }: { checksTiming: boolean },
): PromiseResult[] {
  const payments = paymentsNeverWait(observations);
  const backend = backendIsNotOverloaded(observations);
  if (checksTiming) {
    const { slowestPayment, clientLatency, medianCpu } = timingChecks(observations);
    payments.push(slowestPayment);
    backend.push(clientLatency, medianCpu);
  }
  return [
    { promise: "Payments never wait on us", checks: payments },
    { promise: "The budget is never overspent", checks: budgetHolds(observations) },
    {
      promise: "Every granted reward is credited once",
      checks: [...creditedOnce(observations), reachedKafka(observations)],
    },
    { promise: "The line is fair", checks: lineIsFair(observations) },
    { promise: "Admissions steer the backend to its targets", checks: backend },
  ];
}

export const isKept = ({ checks }: PromiseResult): boolean => checks.every((check) => check.passed);
