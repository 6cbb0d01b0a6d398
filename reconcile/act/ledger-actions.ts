// Reversals and lost grants. A run commits them as intentions, and then carries them out. The ledger
// does each once, so after a crash they are simply asked for again.
import { CaseUpdates } from "../desk/case-updates.ts";
import type { DeskDatabase } from "../desk/database.ts";
import type { Day } from "../days.ts";
import type { ReconcileContext } from "../run/context.ts";

interface Payment {
  transactionSn: string;
  userId: string;
  merchantId: string;
  amount: number;
  currency: string;
  day: Day;
}

export interface Reversal extends Payment {
  kind: "reversal";
  isAutomatic: boolean;
}

export interface LostGrant extends Payment {
  kind: "lostGrant";
  campaign: string;
  rewardAmount: number;
  purchasedAtMs: number;
}

export type Action = Reversal | LostGrant;

export function addAction(db: DeskDatabase, run: number, action: Action): void {
  db.insert("actions", { run, action: JSON.stringify(action) });
}

export function actionsOf(
  db: DeskDatabase,
  run: number,
): (Action & { id: number; outcome: string | null })[] {
  const sql = "SELECT id, action, outcome FROM actions WHERE run = ? ORDER BY id";
  const rows = db.all<{ id: number; action: string; outcome: string | null }>(sql, run);
  return rows.map(({ id, action, outcome }) => ({
    ...(JSON.parse(action) as Action),
    id,
    outcome,
  }));
}

/** The automatic reversals of every run for this day, which the cap counts together. */
export function reversedFor(db: DeskDatabase, day: Day): { count: number; sum: number } {
  const sql = `SELECT count(*) AS count, coalesce(sum(action ->> 'amount'), 0) AS sum FROM actions
    WHERE run IN (SELECT id FROM runs WHERE day = ?) AND action ->> 'isAutomatic'`;
  return db.get(sql, day) ?? { count: 0, sum: 0 };
}

async function reverse(context: ReconcileContext, action: Reversal, by: string): Promise<string> {
  if (context.dryRun) return "reversed";
  const { transactionSn, userId, merchantId, amount, currency } = action;
  const reason = action.isAutomatic ? "dropped_acknowledgement" : "audit_desk";
  const books = await context.books();
  await books.reversePayment({ transactionSn, userId, merchantId, amount, currency, reason, by });
  return "reversed";
}

async function payLostGrant(
  context: ReconcileContext,
  action: LostGrant,
  by: string,
): Promise<string> {
  const { campaign, rewardAmount, transactionSn, userId, merchantId, amount, purchasedAtMs } =
    action;
  const purchase = { transactionSn, userId, merchantId, amount, purchasedAtMs };
  const books = await context.books();
  return books.payLostGrant({ campaign, purchase, rewardAmount, by, dryRun: context.dryRun });
}

function updateLostGrantCase(caseUpdates: CaseUpdates, action: LostGrant, outcome: string): void {
  const key = {
    kind: "reward",
    subject: action.transactionSn,
    part: action.campaign,
    class: "lost_grant",
  } as const;
  if (outcome === "paid") caseUpdates.settle(key, "cleared", "paid from stranded money");
  else if (outcome === "already_granted")
    caseUpdates.settle(key, "cleared", "it has been granted since");
  else if (outcome === "refunded")
    caseUpdates.settle(key, "dismissed", "the purchase has been refunded");
  else if (outcome === "unknown_campaign")
    caseUpdates.addToSummary(key, "; it has no such campaign");
  else caseUpdates.addToSummary(key, "; there is not enough stranded money to pay it");
}

export async function carryOutActions(context: ReconcileContext, run: number): Promise<void> {
  const { db } = context;
  const by = `reconcile run ${run}`;
  const caseUpdates = new CaseUpdates(db, run, new Date(context.nowMs()).toISOString());
  for (const action of actionsOf(db, run).filter(({ outcome }) => outcome === null)) {
    context.signal?.throwIfAborted();
    const outcome = await (action.kind === "reversal"
      ? reverse(context, action, by)
      : payLostGrant(context, action, by));
    await db.transaction(() => {
      db.run("UPDATE actions SET outcome = ? WHERE id = ?", outcome, action.id);
      if (action.kind === "lostGrant") updateLostGrantCase(caseUpdates, action, outcome);
    });
  }
}
