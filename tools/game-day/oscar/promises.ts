// Checks the six promises against what the shoppers saw, and what the shop and the books hold.
import type { Summary } from "../../rehearsal/load-stats.ts";
import type { LedgerEvent } from "../../shared/api.ts";
import { percentile } from "../../shared/statistics.ts";
import type { OscarOrder } from "../../stock-apps/oscar.ts";
import {
  budgetHolds,
  type Check,
  count,
  creditedOnce,
  none,
  paymentsNeverWait,
  percent,
  type PromiseResult,
} from "../promises.ts";
import type { MoneyRecords } from "../records.ts";
import type { RefundRecord } from "./checkout.ts";
import type { Milestones } from "./events.ts";
import type { VisitRecord } from "./shopper.ts";
import { MEMBERS } from "./site.ts";

/** One address may have the allowance, one more, and this share of all admissions. */
const ADDRESS = { allowance: 21, share: 0.05 };
const LANE_TOLERANCE = 0.05;
export const BUSY = { min: 0.5, max: 0.95 };
/** A P99 of 1 s on a shop whose pages take 25 ms of work. */
const MAX_P99_IN_PAGES = 40;

export interface BusyReading {
  at: number;
  /** For how long the shop's worker had been running or ready to run. */
  busySeconds: number;
}

/** Times are in seconds since the load began. */
export interface OscarObservations extends Milestones, MoneyRecords {
  /** The purchases a second that the shop took with nothing in front of it. */
  capacity: number;
  /** The guests' summary, which has the core payments, and the summaries of all the crowds. */
  load: Summary;
  loads: Summary[];
  visits: VisitRecord[];
  busy: BusyReading[];
  orders: OscarOrder[];
  refunds: RefundRecord[];
  lateRewards: number;
}

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
const isWithin = (at: number | undefined, { from, to }: Milestones["steady"]): boolean =>
  at !== undefined && at >= from && at < to;

/** Passes when there is something to check, and all of it is right. */
function all<Item>(items: Item[], isRight: (item: Item) => boolean, what: string): Check {
  const right = items.filter(isRight).length;
  return {
    description: `${count(right)} of ${count(items.length)} ${what}`,
    passed: right > 0 && right === items.length,
  };
}

function nothingIsForgotten({ eventsBefore, events, refunds }: OscarObservations): Check[] {
  const ofRewards = (list: LedgerEvent[]): string[] =>
    list
      .filter(({ type }) => type.startsWith("Reward"))
      .map((event) => `${event.event_id} ${event.transaction_sn} ${event.reward_amount}`);
  const [atEnd, inBackup] = [new Set(ofRewards(events)), new Set(ofRewards(eventsBefore.backup))];
  const inGap = ofRewards(eventsBefore.restore).filter((event) => !inBackup.has(event));
  const isKept = (event: string): boolean => atEnd.has(event);
  const stands = ({ transactionSn, outcome, rewardAmount }: RefundRecord): boolean => {
    const [first, second] = events.filter(
      (event) => event.transaction_sn === transactionSn && event.refund_id === "half",
    );
    return outcome === "refunded" && first?.reward_amount === rewardAmount && second === undefined;
  };
  return [
    all(ofRewards(eventsBefore.upgrade), isKept, "reward events of the earlier release were kept"),
    all(inGap, isKept, "reward events that the backup lacked came back with their ids"),
    all(refunds, stands, "refunds were booked once, as they were acknowledged"),
  ];
}

function upgradeKeepsPlaces({ visits, workerStoppedAt, upgradedAt }: OscarObservations): Check[] {
  const waited = visits.filter(
    ({ abandons, ticketedAt = Infinity, admittedAt = Infinity }) =>
      !abandons && ticketedAt < workerStoppedAt && admittedAt > upgradedAt,
  );
  const shopped = visits.filter(
    ({ admittedAt = Infinity, leftAt = Infinity }) =>
      admittedAt < workerStoppedAt && leftAt > upgradedAt,
  );
  const hasOrdered = ({ order }: VisitRecord): boolean => order !== undefined;
  return [
    all(waited, hasOrdered, "tickets of the earlier release led to an order after the upgrade"),
    all(shopped, hasOrdered, "passes of the earlier release did"),
  ];
}

function laneGetsItsShare({ visits, steady }: OscarObservations): Check {
  const admitted = visits.filter(({ admittedAt }) => isWithin(admittedAt, steady));
  const share = admitted.filter(({ lane }) => lane === MEMBERS.lane).length / admitted.length;
  return {
    description: `the members' lane had ${percent(share)} of ${count(admitted.length)} admissions, for a share of ${percent(MEMBERS.share)}`,
    passed: Math.abs(share - MEMBERS.share) <= LANE_TOLERANCE,
  };
}

function hoarderIsHeldBack({ visits }: OscarObservations): Check[] {
  const hoarded = visits.filter(({ crowd }) => crowd === "hoarder");
  const joins = hoarded.flatMap(({ ticketedAt }) => ticketedAt ?? []);
  const [firstJoin, lastJoin] = [Math.min(...joins), Math.max(...joins)];
  const admitted = visits.filter(({ admittedAt = -Infinity }) => admittedAt > firstJoin);
  const own = admitted.filter(({ crowd }) => crowd === "hoarder").length;
  const most = Math.floor(ADDRESS.allowance + ADDRESS.share * admitted.length);
  const later = admitted.filter(
    ({ crowd, ticketedAt = -Infinity }) => crowd === "guests" && ticketedAt > lastJoin,
  );
  return [
    {
      description: `one address took ${count(joins.length)} tickets and had ${own} of the next ${count(admitted.length)} admissions, where ${most} are allowed`,
      passed: own <= most && joins.length > most,
    },
    {
      description: `${count(later.length)} guests who joined after it were admitted`,
      passed: later.length > 0,
    },
  ];
}

function lineIsFair(observations: OscarObservations): Check[] {
  const total = (key: "calledOutOfOrder" | "admitted" | "thrownOut"): number =>
    sum(observations.loads.map((load) => load[key]));
  return [
    none(
      total("calledOutOfOrder"),
      `of ${count(total("admitted"))} visitors got ahead of somebody in their lane`,
    ),
    none(total("thrownOut"), "visitors with a pass were thrown out"),
    ...upgradeKeepsPlaces(observations),
    laneGetsItsShare(observations),
    ...hoarderIsHeldBack(observations),
  ];
}

/** The share of the time between the first and the last reading in which the worker was busy. */
export function busyShare(readings: BusyReading[]): number {
  const [first, last] = [readings.at(0), readings.at(-1)];
  if (first === undefined || last === undefined) return NaN;
  return (last.busySeconds - first.busySeconds) / (last.at - first.at);
}

function backendIsBusyAndHealthy({ visits, busy, steady, capacity }: OscarObservations): Check[] {
  const seconds = steady.to - steady.from;
  const share = busyShare(busy.filter(({ at }) => isWithin(at, steady)));
  const pagesMs = visits
    .flatMap(({ pages }) => pages)
    .filter(({ isFromShop, sentAt }) => isFromShop && isWithin(sentAt, steady))
    .map(({ ms }) => ms);
  const [p99Ms, workMs] = [percentile(pagesMs, 99), (1000 * share * seconds) / pagesMs.length];
  const bought = visits.filter(({ order, leftAt }) => order && isWithin(leftAt, steady)).length;
  const tickets = visits.filter(({ ticketedAt }) => ticketedAt !== undefined);
  const abandoned = tickets.filter(({ abandons }) => abandons).length;
  return [
    {
      description: `the shop was busy for ${percent(share)} of the time and took ${percent(bought / seconds / capacity)} of the orders that it can, with ${count(abandoned)} of ${count(tickets.length)} tickets abandoned`,
      passed: share >= BUSY.min && share <= BUSY.max && abandoned > 0,
    },
    {
      description: `the P99 of its pages was ${Math.round(p99Ms)} ms, which is ${Math.round(p99Ms / workMs)} times the work of one`,
      passed: p99Ms <= MAX_P99_IN_PAGES * workMs,
    },
  ];
}

function appWorksUnchanged({ visits, orders, upgradedAt }: OscarObservations): Check[] {
  const ended = visits.filter(
    ({ abandons, admittedAt, leftAt = -Infinity }) =>
      leftAt > upgradedAt && (!abandons || admittedAt !== undefined),
  );
  const pages = visits.flatMap((visit) => visit.pages).filter(({ sentAt }) => sentAt > upgradedAt);
  const forms = pages.filter(({ wasFormHeld }) => wasFormHeld !== undefined);
  const ordersTo = Map.groupBy(orders, ({ addressLine }) => addressLine);
  const isStoredOnce = ({ number, order }: VisitRecord): boolean => {
    const [first, second] = ordersTo.get(`${number} High Street`) ?? [];
    return first?.number === order && second === undefined;
  };
  return [
    all(ended, ({ order }) => order !== undefined, "visits after the upgrade ended in an order"),
    all(
      visits.filter(({ order }) => order),
      isStoredOnce,
      "confirmed orders are in the shop once, with the address that was typed",
    ),
    all(forms, ({ wasFormHeld }) => wasFormHeld === true, "forms that had to wait were held"),
    none(pages.filter(({ isJson }) => isJson).length, `of ${count(pages.length)} pages were JSON`),
  ];
}

export function checkOscarPromises(seen: OscarObservations): PromiseResult[] {
  const refunded = sum(seen.refunds.map((refund) => refund.rewardAmount));
  return [
    { promise: "Payments never wait on us", checks: paymentsNeverWait(seen) },
    { promise: "The budget is never overspent", checks: budgetHolds(seen, refunded) },
    { promise: "Money moves once", checks: [...creditedOnce(seen), ...nothingIsForgotten(seen)] },
    { promise: "The line is fair", checks: lineIsFair(seen) },
    {
      promise: "Admissions keep the backend busy and healthy",
      checks: backendIsBusyAndHealthy(seen),
    },
    { promise: "An app works behind Surgegate unchanged", checks: appWorksUnchanged(seen) },
  ];
}
