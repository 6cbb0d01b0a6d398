// Reverses a payment that debited the customer but never reached the merchant.
import { chunksOf } from "../database/chunks.ts";
import type { Database } from "../database/tables.ts";
import { allCampaigns } from "./campaign-accounts.ts";
import { RewardBatch } from "./reward-batch.ts";
import { type SqlStore, inTransaction } from "./transaction.ts";

/** The refund that takes a reversed payment's reward back. */
export const REVERSAL_REFUND = { refundId: "surgegate:reversal" };

export interface PaymentReversal {
  transactionSn: string;
  userId: string;
  merchantId?: string | undefined;
  amount: number;
  currency: string;
  reason: string;
  /** Who or what decided, for the journal. */
  by: string;
}

export interface ReversalResult {
  /** False if the payment had already been reversed. */
  posted: boolean;
  takenBack: number;
}

export async function reversedAmong(db: Database, ids: string[]): Promise<Set<string>> {
  const reversed = new Set<string>();
  for (const chunk of chunksOf(ids)) {
    const query = db
      .selectFrom("ledger_reversals")
      .selectAll()
      .where("transaction_sn", "in", chunk);
    for (const row of await query.execute()) reversed.add(row.transaction_sn);
  }
  return reversed;
}

/**
 * Posts the reversal once, and takes back the payment's rewards. A reward that is booked later is
 * taken back when it is booked.
 */
export function reversePayment(
  store: SqlStore,
  reversal: PaymentReversal,
): Promise<ReversalResult> {
  const { transactionSn: id, userId, merchantId, amount, currency, reason, by } = reversal;
  return inTransaction(store, async (transaction) => {
    const { trx, nowMs } = transaction;
    if ((await reversedAmong(trx, [id])).size > 0) return { posted: false, takenBack: 0 };
    await trx.insertInto("ledger_reversals").values({ transaction_sn: id }).execute();
    transaction.post({
      kind: "payment_reversed",
      campaign: "",
      currency,
      debit: "clearing",
      credit: "customer",
      amount,
      user_id: userId,
      transaction_sn: id,
      detail: { merchant_id: merchantId, reason, by },
    });

    let takenBack = 0;
    for (const { name } of await allCampaigns(trx)) {
      const accounts = await transaction.campaign(name);
      const batch = accounts && (await RewardBatch.read(accounts, [id]));
      const before = batch?.get(id);
      if (batch === undefined || before === undefined) continue;
      takenBack += batch.refund(id, REVERSAL_REFUND, nowMs);
      batch.queueCorrection(id, before);
      await batch.save();
    }
    return { posted: true, takenBack };
  });
}

/** Every reversal that has been posted, with its time. It reads the whole journal. */
export async function postedReversals(
  db: Database,
): Promise<(PaymentReversal & { atMs: number })[]> {
  const entries = db.selectFrom("ledger_journal").selectAll();
  const rows = await entries.where("kind", "=", "payment_reversed").orderBy("entry").execute();
  return rows.map(({ transaction_sn, user_id, amount, currency, at_ms: atMs, detail }) => {
    type Detail = { merchant_id?: string; reason: string; by: string };
    const { merchant_id: merchantId, reason, by } = JSON.parse(detail ?? "{}") as Detail;
    const whose = { transactionSn: transaction_sn ?? "", userId: user_id ?? "", merchantId };
    return { ...whose, amount, currency, reason, by, atMs };
  });
}
