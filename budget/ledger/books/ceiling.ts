import type { CampaignRow } from "../database/tables.ts";
import { remainingOf, statusOf } from "./campaign-accounts.ts";

/**
 * The total that Redis may spend in this epoch. It never falls, because a partitioned Redis would
 * not hear of that. Its unspent part never exceeds the remaining budget, so any grants that Redis
 * loses were within the budget. After a failover, lua/shared/fence.lua stops the new master from
 * granting until the ledger has set that unspent part aside and loaded a new epoch.
 */
export function nextCeiling(row: CampaignRow, maxUnbooked: number, waitingReward: number): number {
  const isLoadedIntoRedis = row.seq > 0;
  if (!isLoadedIntoRedis || statusOf(row) !== "open") return row.ceiling;
  // After a fault the ceiling rises only once a reward is waiting for it. Otherwise an idle Redis
  // that kept failing would strand more money each time.
  if (row.stranded > 0 && row.spent === 0 && waitingReward === 0) return row.ceiling;
  // Small rewards continue while a large one waits, so there must be room for both.
  const headroom = waitingReward > maxUnbooked ? waitingReward + maxUnbooked : maxUnbooked;
  return Math.max(row.ceiling, row.spent + Math.min(headroom, remainingOf(row)));
}
