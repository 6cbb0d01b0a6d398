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

function withForfeit(win: RewardRecord, stake: number): RewardRecord {
  const before = win.forfeit ?? { stake: 0, takenBack: 0 };
  const forfeit = { ...before, stake: before.stake + stake };
  forfeit.takenBack += netOf(win) - dueOf({ ...win, forfeit });
  return { ...win, forfeit };
}

/** Given all of one user's records, oldest first, gives the wins that must change, as they become. */
export function forfeitsAmong(records: RewardRecord[]): RewardRecord[] {
  const drawn = records.filter((record) => record.draw !== "none");
  let owed = drawn.reduce((sum, record) => sum + owedFor(record), 0);
  const changed: RewardRecord[] = [];
  for (const record of drawn.toReversed()) {
    if (owed <= 0) break;
    const stake = record.stake - repaidOf(record);
    const length = record.draw === "won" ? keptPortion(stake, record) : stake;
    if (record.draw === "won" && length > 0) {
      changed.push(withForfeit(record, portionOf(stake, Math.min(owed, length), length)));
    }
    owed -= length;
  }
  return changed;
}
