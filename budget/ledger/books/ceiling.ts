import type { CampaignRow } from "../database/tables.ts";
import { remainingOf, statusOf } from "./campaign-accounts.ts";

/**
 * How far Redis may spend in this epoch. It never falls, since a cut-off Redis would not hear of it,
 * and what it leaves unspent never passes what remains. So whatever Redis loses, it fitted the budget.
 */
export function nextCeiling(row: CampaignRow, maxUnbooked: number, wanted: number): number {
  if (row.seq === 0 || statusOf(row) !== "open") return row.ceiling;
  // After a fault, money goes out only on demand: a Redis that keeps failing while idle strands no more.
  if (row.stranded > 0 && row.spent === 0 && wanted === 0) return row.ceiling;
  // Smaller rewards go on while a large one waits, and must not eat the room made for it.
  const room = wanted > maxUnbooked ? wanted + maxUnbooked : maxUnbooked;
  return Math.max(row.ceiling, row.spent + Math.min(room, remainingOf(row)));
}
