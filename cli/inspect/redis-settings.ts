// `doctor`'s check of how Redis keeps its data. A managed Redis may offer no choice of settings, so
// only one that loses data in normal running is a fault.
import type { Fault } from "./checks.ts";
import type { ReadResult } from "./read-state.ts";

type Info = Record<string, string>;

export function checkRedis({ value: info, failure }: ReadResult<Info>): Fault[] {
  if (info === undefined) {
    return [{ problem: failure, fix: "Start Redis, or correct its address." }];
  }
  // The volatile-* policies evict only keys that expire, and none of Surgegate's does.
  if (!info.maxmemory_policy?.startsWith("allkeys-")) return [];
  const problem = `Redis may evict budgets, caps and answers (${info.maxmemory_policy})`;
  return [{ problem, fix: 'Set "maxmemory-policy noeviction" on the master and every replica.' }];
}

/** The budget is safe when Redis loses its data, so this is advice and not a fault. */
export function durabilityAdvice(info: Info): string | undefined {
  if (info.aof_enabled === "1" || Number(info.connected_slaves) > 0) return undefined;
  return (
    "Redis has neither a replica nor an append-only file. After a restart, the grants that were " +
    "not yet booked are paid only once reconciliation finds them."
  );
}
