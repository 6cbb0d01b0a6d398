// Counters are the running totals that caps and the lottery need. A name has the form
// `period|identifier|value`, such as `2026-12-04|deviceId|d-7`. An empty period is the whole campaign.
import type { Cap } from "../../contracts/config/campaigns.ts";
import { wallClock } from "../../contracts/config/wall-clock.ts";
import { owedFor } from "./forfeit.ts";
import type { Purchase, RewardRecord } from "./record.ts";
import { netOf } from "./refund.ts";

const DAY_MS = 86_400_000;

/** A day's or month's counters are dropped after this, so an older purchase cannot be capped. */
export const MAX_LATE_MS = 7 * DAY_MS;

/** A user's total is always kept, so that a cap added later counts from the campaign's start. */
export const userTotal = (userId: string): string => `|userId|${userId}`;
export const drawsOf = (userId: string): string => `|#draws|${userId}`;
/** The stakes of losing purchases that the user returned, and has not yet repaid with new ones. */
export const owedBy = (userId: string): string => `|#owed|${userId}`;

/** Counters whose names sort before this, byte by byte, are no longer needed in any time zone. */
export function oldestLiveCounter(nowMs: number): string {
  return new Date(nowMs - MAX_LATE_MS - 2 * DAY_MS).toISOString().slice(0, 10);
}

// Formatting a date costs more than the rest of a decision, and most purchases share their minute.
let latest = { minute: 0, timeZone: "", day: "" };

function dayOf(atMs: number, timeZone: string): string {
  const minute = Math.floor(atMs / 60_000);
  if (latest.minute !== minute || latest.timeZone !== timeZone) {
    latest = { minute, timeZone, day: wallClock(atMs, timeZone).slice(0, 10) };
  }
  return latest.day;
}

/** The counter that `dailyBudget` limits. */
export const dailyTotal = (atMs: number, timeZone: string): string => `${dayOf(atMs, timeZone)}||`;

/** The user, merchant or other identifier whose total the cap limits, if the purchase has one. */
export function holderOf({ per }: Cap, purchase: Purchase): string | undefined {
  if (per === "") return "";
  if (per === "userId" || per === "merchantId") return purchase[per];
  const { identifiers = {} } = purchase;
  return Object.hasOwn(identifiers, per) ? identifiers[per] : undefined;
}

/** The counter that a cap limits, unless the purchase lacks its identifier. */
export function counterOf(
  cap: Cap,
  purchase: Purchase,
  atMs: number,
  timeZone: string,
): string | undefined {
  const holder = holderOf(cap, purchase);
  if (holder === undefined) return undefined;
  const period = cap.every && dayOf(atMs, timeZone).slice(0, cap.every === "day" ? 10 : 7);
  return `${period ?? ""}|${cap.per}|${holder}`;
}

export type CounterChanges = [name: string, change: number][];

/** What a record adds to each counter. `lua/grant.lua` does the same for a new grant. */
function chargesOf(record: RewardRecord | undefined): CounterChanges {
  if (record?.verdict !== "granted" || record.purchase === undefined) return [];
  const { userId } = record.purchase;
  const totals = [userTotal(userId), ...record.counters];
  const charges: CounterChanges = totals.map((name) => [name, netOf(record)]);
  if (record.draw === "none") return charges;

  return [...charges, [drawsOf(userId), 1], [owedBy(userId), owedFor(record)]];
}

/** How the counters move when the records in `removed` are replaced by those in `added`. */
export function counterChanges(
  removed: (RewardRecord | undefined)[],
  added: (RewardRecord | undefined)[],
): CounterChanges {
  const sums = new Map<string, number>();
  const add = (name: string, change: number): unknown =>
    sums.set(name, (sums.get(name) ?? 0) + change);
  for (const [name, charge] of removed.flatMap(chargesOf)) add(name, -charge);
  for (const [name, charge] of added.flatMap(chargesOf)) add(name, charge);
  return [...sums].filter(([, change]) => change !== 0);
}
