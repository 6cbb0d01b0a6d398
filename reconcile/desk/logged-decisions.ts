// Decisions as they are written to the payouts folder's log, which survives a restore of the desk.
// Without them, a restored desk would pay out a sale that was reversed, or dismissed as paid by
// hand, after the backup.
import { sql } from "kysely";
import type { Decision, Run } from "../../contracts/messages/reconcile.ts";
import { actionsOf } from "../act/ledger-actions.ts";
import type { Day } from "../days.ts";
import { addToTrail, latestCase, updateCase } from "./cases.ts";
import type { DeskDatabase } from "./database.ts";
import type { CaseKey } from "./tables.ts";

/** The columns of a resolved case, under their stored names, and who resolved it. */
export interface LoggedDecision extends CaseKey {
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
 * Expresses an automatic reversal as a person's decision to reverse a sale that only the platform
 * has, for which `3-classify.sql` computes the fingerprint 1000000. If other records of the sale
 * have arrived since, the fingerprint differs, and a new case opens with this one in its history.
 */
export function asDecision(reversal: PastReversal): LoggedDecision {
  const { transactionSn: subject, merchantId, amount, currency, day, at, actor } = reversal;
  const key: CaseKey = { kind: "payment", subject, part: "0", class: "unacknowledged" };
  const facts = {
    mark: "1000000",
    summary: "the merchant's journal lacked it",
    day,
    merchant: merchantId ?? null,
    amount,
    currency,
  };
  const reason = "the customer was credited";
  return { ...key, ...facts, decision: "reverse", decided_amount: null, at, actor, reason };
}

/** The decisions that people took since the previous run, and this run's automatic reversals. */
export async function decisionsToLog(db: DeskDatabase, run: Run): Promise<LoggedDecision[]> {
  // Every run updates `seen_in` until the case is resolved, so these were resolved since that run.
  const previousRun = db
    .selectFrom("runs")
    .select(db.fn.max("runs.id").as("id"))
    .where("runs.id", "<", run.id);
  const resolved = await db
    .selectFrom("cases")
    .innerJoin("trail", "case_id", "cases.id")
    .select(["kind", "subject", "part", "class", "mark", "summary", "day", "merchant"])
    .select(["cases.amount", "currency", "cases.decision", "decided_amount"])
    .select(["at", "actor", "reason"])
    .where("action", "=", "resolved")
    .where("status", "=", "resolved")
    .where("seen_in", ">=", previousRun)
    .orderBy("seq")
    .$narrowType<{ decision: Decision }>()
    .execute();
  const author = { at: run.startedAt, actor: `run ${run.id}` };
  const automatic = (await actionsOf(db, run.id)).filter(
    (action) => action.kind === "reversal" && action.isAutomatic,
  );
  return [...resolved, ...automatic.map((reversal) => asDecision({ ...reversal, ...author }))];
}

/** The payments that this desk knows to be reversed, or is about to reverse. */
export async function knownReversals(db: DeskDatabase): Promise<Set<string>> {
  const rows = await db
    .selectFrom("actions")
    .select(sql<string>`action ->> 'transactionSn'`.as("subject"))
    .where(sql`action ->> 'kind'`, "=", "reversal")
    .union(db.selectFrom("cases").select("subject").where("decision", "=", "reverse"))
    .execute();
  return new Set(rows.map(({ subject }) => subject));
}

/** Resolves a case as it was resolved before the restore, and first opens it if the desk lacks it. */
export async function reapplyDecision(
  db: DeskDatabase,
  logged: LoggedDecision,
  run: number,
): Promise<void> {
  const { at, actor, reason, ...columns } = logged;
  const { mark, decision, decided_amount: amount } = columns;
  const known = await latestCase(db, logged);
  const isSame = known?.fingerprint === mark && known.decision === decision;
  if (isSame && known.status === "resolved") return;

  let id = known?.status === "open" ? known.id : undefined;
  if (id === undefined) {
    const opened = { opened_at: at, opened_in: run, seen_in: run };
    const { insertId } = await db
      .insertInto("cases")
      .values({ ...columns, ...opened, status: "open", evidence: "[]", decisions: decision })
      .executeTakeFirstOrThrow();
    id = Number(insertId);
  }
  await updateCase(db, id, { status: "resolved", mark, decision, decided_amount: amount });
  const why = `${reason} (recovered after a restore)`;
  await addToTrail(db, id, { at, actor, action: "resolved", decision, amount, reason: why });
}
