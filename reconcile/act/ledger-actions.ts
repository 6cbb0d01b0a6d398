// Posts reversals and lost grants to the ledger. A run first commits each action to the desk, and
// then carries it out. The ledger ignores a repeat, so an action that a crash interrupted is sent
// again.
import { sql } from "kysely";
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
  /** The tier whose cashback explains the reward. The export does not name one. */
  tier?: string | undefined;
}

export type Action = Reversal | LostGrant;

export async function addAction(db: DeskDatabase, run: number, action: Action): Promise<void> {
  await db
    .insertInto("actions")
    .values({ run, action: JSON.stringify(action) })
    .execute();
}

type StoredAction = Action & { id: number; outcome: string | null };

export async function actionsOf(db: DeskDatabase, run: number): Promise<StoredAction[]> {
  const rows = await db
    .selectFrom("actions")
    .select(["id", "action", "outcome"])
    .where("run", "=", run)
    .orderBy("id")
    .execute();
  return rows.map(({ action, ...row }) => ({ ...(JSON.parse(action) as Action), ...row }));
}

/** Totals the automatic reversals of every run for this day, because they share one cap. */
export function reversedFor(db: DeskDatabase, day: Day): Promise<{ count: number; sum: number }> {
  return db
    .selectFrom("actions")
    .select(db.fn.countAll<number>().as("count"))
    .select(sql<number>`coalesce(sum(action ->> 'amount'), 0)`.as("sum"))
    .where("run", "in", db.selectFrom("runs").select("runs.id").where("day", "=", day))
    .where(sql<boolean>`action ->> 'isAutomatic'`)
    .executeTakeFirstOrThrow();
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
  const purchase = { transactionSn, userId, merchantId, amount, purchasedAtMs, tier: action.tier };
  const books = await context.books();
  return books.payLostGrant({ campaign, purchase, rewardAmount, by, dryRun: context.dryRun });
}

function updateLostGrantCase(cases: CaseUpdates, grant: LostGrant, outcome: string): Promise<void> {
  const { transactionSn: subject, campaign: part } = grant;
  const key = { kind: "reward", subject, part, class: "lost_grant" } as const;
  switch (outcome) {
    case "paid":
      return cases.close(key, "cleared", "paid from stranded money");
    case "already_granted":
      return cases.close(key, "cleared", "it has been granted since");
    case "refunded":
      return cases.close(key, "dismissed", "the purchase has been refunded");
    case "unknown_campaign":
      return cases.addToSummary(key, "; it has no such campaign");
    default:
      return cases.addToSummary(key, "; there is not enough stranded money to pay it");
  }
}

export async function carryOutActions(context: ReconcileContext, run: number): Promise<void> {
  const { db } = context;
  const by = `reconcile run ${run}`;
  const at = new Date(context.nowMs()).toISOString();
  const pending = (await actionsOf(db, run)).filter(({ outcome }) => outcome === null);
  for (const action of pending) {
    context.signal?.throwIfAborted();
    const outcome = await (action.kind === "reversal"
      ? reverse(context, action, by)
      : payLostGrant(context, action, by));
    await db.transaction().execute(async (trx) => {
      await trx.updateTable("actions").set({ outcome }).where("id", "=", action.id).execute();
      if (action.kind !== "lostGrant") return;
      await updateLostGrantCase(new CaseUpdates(trx, run, at), action, outcome);
    });
  }
}
