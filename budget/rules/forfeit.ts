// Returning a losing purchase must not buy another draw. Lay a user's draws end to end, each as long
// as its stake: only as much of that line counts as they have paid for and kept. The rest, at its end,
// is owed. A win that lies there is forfeited, and their next purchases pay for the remainder.
import { portionOf } from "./money.ts";
import type { RewardRecord } from "./record.ts";
import { dueOf, keptPortion, netOf } from "./refund.ts";

/** The part of its stake that drew nothing new. */
function repaidOf({ repaid, forfeit }: RewardRecord): number {
  return repaid + (forfeit?.stake ?? 0);
}

/** What a record with a draw adds to what its user owes. A refunded win is paid back, not owed. */
export function owedFor(record: RewardRecord): number {
  const lost = record.draw === "won" ? repaidOf(record) : record.stake;
  return lost - keptPortion(lost, record) - repaidOf(record);
}

/** The stake that a draw was for. Returning a losing purchase does not shorten it, but makes it owed. */
export function drawnStakeOf(record: RewardRecord): number {
  return record.stake - repaidOf(record);
}

/** The part of a win's stake that is neither refunded nor forfeited. */
export function keptStakeOf(win: RewardRecord): number {
  return keptPortion(drawnStakeOf(win), win);
}

/** A win, once up to `unpaid` of its kept stake is forfeited. It must have some left. */
export function withForfeit(win: RewardRecord, unpaid: number): RewardRecord {
  const kept = keptStakeOf(win);
  const stake = portionOf(drawnStakeOf(win), Math.min(unpaid, kept), kept);
  const before = win.forfeit ?? { stake: 0, takenBack: 0 };
  const forfeit = { ...before, stake: before.stake + stake };
  forfeit.takenBack += netOf(win) - dueOf({ ...win, forfeit });
  return { ...win, forfeit };
}
