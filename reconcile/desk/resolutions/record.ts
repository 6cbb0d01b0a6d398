// Records a decision, which the next run carries out. The caller must hold the run lock and pass a
// transaction.
import { sql } from "kysely";
import { SurgegateError } from "../../../contracts/errors.ts";
import type { TrailEntry } from "../../../contracts/messages/reconcile.ts";
import type { Caller } from "../../../service/identity/caller.ts";
import type { DeskDatabase } from "../database.ts";
import { objectionError } from "./checks.ts";
import { effectOf } from "./effect.ts";
import type { Plan } from "./plan.ts";
import { digestOf, hasIdIn, type SelectedCase } from "./selection.ts";
import { readResolution, type StoredResolution } from "./stored.ts";

export type Author = Pick<Caller, "name" | "person">;

/** Adds an entry about a resolution to the trail of each of its cases. */
export async function addToTrails(
  db: DeskDatabase,
  { decision, amount }: StoredResolution,
  ids: readonly number[],
  { at, actor, action, reason }: Omit<TrailEntry, "decision" | "amount">,
): Promise<void> {
  await sql`
    INSERT INTO trail (case_id, at, actor, action, decision, amount, reason)
    SELECT value, ${at}, ${actor}, ${action}, ${decision}, ${amount}, ${reason}
    FROM json_each(${JSON.stringify(ids)})`.execute(db);
}

export async function resolveCases(
  db: DeskDatabase,
  resolution: StoredResolution,
  cases: readonly SelectedCase[],
  at: string,
): Promise<void> {
  const { decision, amount, actor, reviewer } = resolution;
  const movesMoney = decision !== "dismiss";
  await db
    .updateTable("cases")
    .set({ status: "resolved", decision, decided_amount: amount, awaits_resolution: null })
    .set({ is_pending: movesMoney ? sql`kind IN ('payment', 'deposit')` : 0 })
    .where(hasIdIn(cases.map(({ id }) => id)))
    .execute();

  // The approver is named in the reason too, because a restore recovers only this entry.
  const approval = reviewer === null ? "" : ` (approved by ${reviewer})`;
  const byOverride = Map.groupBy(cases, (it) => movesMoney && it.dismissedCase !== null);
  for (const [overrides, group] of byOverride) {
    const override = overrides ? " (overrides an earlier dismissal)" : "";
    const reason = resolution.reason + override + approval;
    const ids = group.map(({ id }) => id);
    await addToTrails(db, resolution, ids, { at, actor, action: "resolved", reason });
  }
}

/** Resolves the plan's cases, or if they need approval, reserves them until somebody gives it. */
export async function recordPlan(
  db: DeskDatabase,
  { cases, leftOut, choice, approvalRule }: Plan,
  { reason, requestId }: { reason: string; requestId?: string },
  { name, person }: Author,
): Promise<StoredResolution> {
  if (cases.length === 0) {
    if (leftOut[0] !== undefined) throw await objectionError(db, leftOut[0].objection);
    throw new SurgegateError("bad_decision", "no open case matches");
  }
  if (approvalRule !== null && person === undefined) {
    const message = `${approvalRule}. Both must sign in to the console with their own accounts, because a token or --by does not prove who is there`;
    throw new SurgegateError("sign_in_needed", message);
  }
  const at = new Date().toISOString();
  const ids = cases.map(({ id }) => id);
  const { insertId } = await db
    .insertInto("resolutions")
    .values({
      request_id: requestId ?? null,
      status: approvalRule === null ? "recorded" : "awaiting_approval",
      decision: choice.decision,
      amount: choice.amount ?? null,
      is_override: Number(choice.override ?? false),
      reason,
      effect: JSON.stringify(effectOf(cases, choice)),
      digest: digestOf(cases),
      at,
      actor: name,
      person_id: person?.id ?? null,
      person_email: person?.email ?? null,
      case_count: ids.length,
      case_ids: JSON.stringify(ids),
    })
    .executeTakeFirstOrThrow();
  const resolution = await readResolution(db, Number(insertId));

  if (approvalRule === null) {
    await resolveCases(db, resolution, cases, at);
  } else {
    await db
      .updateTable("cases")
      .set({ awaits_resolution: resolution.id })
      .where(hasIdIn(ids))
      .execute();
    await addToTrails(db, resolution, ids, { at, actor: name, action: "proposed", reason });
  }
  return resolution;
}
