// The sums above which a decision needs a second person's approval. The desk stores them, so that a
// command that is given another config, or none, is bound by them too.
import { isDeepStrictEqual } from "node:util";
import { showMoney } from "../../../contracts/money.ts";
import type { DeskDatabase } from "../database.ts";

/** By currency. A currency that is not listed has the limit 0. Null: no approval is ever needed. */
export type ApprovalLimit = Record<string, number> | null;

export async function approvalLimit(db: DeskDatabase): Promise<ApprovalLimit> {
  const latest = await db
    .selectFrom("approval_limits")
    .select("sums")
    .orderBy("seq", "desc")
    .limit(1)
    .executeTakeFirst();
  return JSON.parse(latest?.sums ?? "null") as ApprovalLimit;
}

/** Only the desk's service calls this, since it can raise or remove the limit. True if it changed. */
export async function setApprovalLimit(db: DeskDatabase, limit: ApprovalLimit): Promise<boolean> {
  if (isDeepStrictEqual(await approvalLimit(db), limit)) return false;
  const change = { at: new Date().toISOString(), sums: JSON.stringify(limit) };
  await db.insertInto("approval_limits").values(change).execute();
  return true;
}

/** Stores whichever is stricter in each currency: this limit, or the one that the desk has. */
export async function tightenApprovalLimit(db: DeskDatabase, limit: ApprovalLimit): Promise<void> {
  if (limit === null) return;
  const stored = (await approvalLimit(db)) ?? limit;
  const lowest = Object.entries(stored).map(
    ([currency, sum]) => [currency, Math.min(sum, limit[currency] ?? 0)] as const,
  );
  await setApprovalLimit(db, Object.fromEntries(lowest));
}

/** Says why this sum needs approval, or returns null if it does not. */
export function approvalRule(limit: ApprovalLimit, atStake: Record<string, number>): string | null {
  if (limit === null) return null;
  const above = Object.entries(atStake).find(([currency, sum]) => sum > (limit[currency] ?? 0));
  if (above === undefined) return null;
  const [currency, sum] = above;
  const most = showMoney(limit[currency] ?? 0, currency);
  return `this decision covers ${showMoney(sum, currency)}, and one above ${most} needs a second person's approval`;
}
