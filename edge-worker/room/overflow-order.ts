// The overflow lane may be much shorter than the main lane, and must not be a way past it. So an
// overflow ticket is called only after the main-lane tickets that were issued before it.
import type { OverflowGroup } from "./messages.ts";

const GROUPS_KEPT = 32;

/** Adds an overflow ticket. Of the groups that may be called already, only the last is kept. */
export function withOverflowTicket(
  groups: readonly OverflowGroup[],
  group: OverflowGroup,
  mainCalled: number,
): OverflowGroup[] {
  const lastPassed = groups.findLastIndex(({ behind }) => behind <= mainCalled);
  const kept = groups.slice(Math.max(0, lastPassed));
  const all = [...kept.filter(({ behind }) => behind !== group.behind), group];
  if (all.length <= GROUPS_KEPT) return all;
  // Dropping a group puts its tickets in the next one. The group that loses least by that goes.
  const losses = all.map(({ behind }, index) => (all[index + 1]?.behind ?? Infinity) - behind);
  return all.toSpliced(losses.indexOf(Math.min(...losses)), 1);
}

/** The last overflow place that may be called while the main lane's cursor is here. */
export function callableThrough(groups: readonly OverflowGroup[], mainCalled: number): number {
  return groups.findLast(({ behind }) => behind <= mainCalled)?.through ?? 0;
}

/** The main-lane place that must be called before this overflow place. */
export function mainPlaceBefore(
  groups: readonly OverflowGroup[],
  place: number,
): number | undefined {
  return groups.find(({ through }) => through >= place)?.behind;
}
