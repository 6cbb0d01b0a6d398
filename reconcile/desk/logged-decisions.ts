// Decisions, in a form that outlives the desk. Without them, a restored desk would pay out a sale that
// was reversed, or dismissed as paid by hand, after the backup.
import type { Decision, Run } from "../../contracts/messages/reconcile.ts";
import { actionsOf } from "../act/ledger-actions.ts";
import type { Day } from "../days.ts";
import { addToTrail } from "./cases.ts";
import type { DeskDatabase } from "./database.ts";

/** A resolved case, by the columns of `cases`, and who resolved it. */
export interface LoggedDecision {
  kind: string;
  subject: string;
  part: string;
  class: string;
  mark: string;
  summary: string;
  day: Day;
  merchant: string | null;
  amount: number | null;
  currency: string;
  decision: Decision;
  decided_amount: number | null;
  at: string;
  actor: string;
  reason: string;
}

/** A case is seen by every run until it is resolved, so these were resolved since the run before. */
const RESOLVED_BEFORE_RUN = `
  SELECT kind, subject, part, class, mark, summary, day, merchant, cases.amount, currency,
    cases.decision, decided_amount, at, actor, reason
  FROM cases JOIN trail ON case_id = cases.id AND action = 'resolved'
  WHERE status = 'resolved' AND seen_in >= (SELECT max(id) FROM runs WHERE id < ?) ORDER BY seq`;

export interface PastReversal {
  transactionSn: string;
  merchantId?: string | undefined;
  amount: number;
  currency: string;
  day: Day;
  at: string;
  actor: string;
}

/**
 * A reversal that has no case, as a person's decision to reverse a sale that only the platform has.
 * `3-classify.sql` gives such a sale the mark 1000000. Any other finding opens a case that shows this one.
 */
export function asDecision(reversal: PastReversal): LoggedDecision {
  const { transactionSn: subject, merchantId, amount, currency, day, at, actor } = reversal;
  const key = { kind: "payment", subject, part: "0", class: "unacknowledged", mark: "1000000" };
  const facts = {
    summary: "the merchant's journal lacked it",
    day,
    merchant: merchantId ?? null,
    amount,
    currency,
  };
  const reason = "the customer was credited";
  return { ...key, ...facts, decision: "reverse", decided_amount: null, at, actor, reason };
}

export function decisionsToLog(db: DeskDatabase, { id, startedAt: at }: Run): LoggedDecision[] {
  const reversals = actionsOf(db, id).filter(
    (action) => action.kind === "reversal" && action.isAutomatic,
  );
  return [
    ...db.all<LoggedDecision>(RESOLVED_BEFORE_RUN, id),
    ...reversals.map((reversal) => asDecision({ ...reversal, at, actor: `run ${id}` })),
  ];
}

/** The payments that this desk knows to be reversed, or is about to reverse. */
export function knownReversals(db: DeskDatabase): Set<string> {
  const rows = db.all<{ subject: string }>(`
    SELECT action ->> 'transactionSn' AS subject FROM actions WHERE action ->> 'kind' = 'reversal'
    UNION SELECT subject FROM cases WHERE decision = 'reverse'`);
  return new Set(rows.map(({ subject }) => subject));
}

/** Resolves the case as it was resolved before the restore, and first opens it if the desk lacks it. */
export function reapplyDecision(db: DeskDatabase, logged: LoggedDecision, run: number): void {
  const { at, actor, reason, ...columns } = logged;
  const { kind, subject, part, mark, decision, decided_amount: amount } = columns;
  const known = db.get<{ id: number; status: string; mark: string; decision: string | null }>(
    `SELECT id, status, mark, decision FROM cases
     WHERE subject = ? AND kind = ? AND part = ? AND class = ? ORDER BY id DESC LIMIT 1`,
    subject,
    kind,
    part,
    columns.class,
  );
  if (known?.status === "resolved" && known.mark === mark && known.decision === decision) return;

  const opened = {
    evidence: "[]",
    decisions: decision,
    opened_at: at,
    opened_in: run,
    seen_in: run,
  };
  const id =
    known?.status === "open"
      ? known.id
      : db.insert("cases", { ...columns, ...opened, status: "open" });
  const resolve = `UPDATE cases SET status = 'resolved', mark = ?, decision = ?, decided_amount = ?
    WHERE id = ?`;
  db.run(resolve, mark, decision, amount, id);
  const why = `${reason} (recovered after a restore)`;
  addToTrail(db, id, { at, actor, action: "resolved", decision, amount, reason: why });
}
