// Returning a losing purchase must not buy another draw, or a customer could buy until they win and
// return the rest. So the stake of a returned loss is owed. A win that came after it is forfeited as far
// as the user's kept purchases do not cover that debt, and their next purchases repay what is left.
//
// To find the forfeit, add up the user's stakes in the order of their draws. Draws count up to the sum
// that the user has paid for and kept. The part of a win that lies beyond that sum is forfeited.
import { portionOf } from "./money.ts";
import type { RewardRecord } from "./record.ts";
import { rewardUserKeeps, keptPortion, netOf } from "./refund.ts";

/** The part of a record's stake that repaid returned losses, when it was granted or by a forfeit. */
function repaidOf({ repaid, forfeit }: RewardRecord): number {
  return repaid + (forfeit?.stake ?? 0);
}

/** What a record with a draw adds to what its user owes. A refunded win is paid back, not owed. */
export function owedFor(record: RewardRecord): number {
  const lost = record.draw === "won" ? repaidOf(record) : record.stake;
  return lost - keptPortion(lost, record) - repaidOf(record);
}

/** The stake that a draw was for. Returning a losing purchase does not reduce it, but makes it owed. */
export function drawnStakeOf(record: RewardRecord): number {
  return record.stake - repaidOf(record);
}

/** The part of a win's stake that is neither refunded nor forfeited. */
export function keptStakeOf(win: RewardRecord): number {
  return keptPortion(drawnStakeOf(win), win);
}

/** Forfeits up to `unpaid` of a win's kept stake, which must be above 0, and returns the new record. */
export function withForfeit(win: RewardRecord, unpaid: number): RewardRecord {
  const kept = keptStakeOf(win);
  const stake = portionOf(drawnStakeOf(win), Math.min(unpaid, kept), kept);
  const before = win.forfeit ?? { stake: 0, takenBack: 0 };
  const forfeit = { ...before, stake: before.stake + stake };
  forfeit.takenBack += netOf(win) - rewardUserKeeps({ ...win, forfeit });
  return { ...win, forfeit };
}
