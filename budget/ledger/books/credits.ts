import { RewardBatch } from "./reward-batch.ts";
import { type SqlStore, inTransaction } from "./transaction.ts";

const CREDITS_PER_PAGE = 1024;

/** Credits a page of the rewards whose hold has ended. Returns whether more may be due. */
export async function creditDue(store: SqlStore): Promise<boolean> {
  const due = await store.db
    .selectFrom("ledger_rewards")
    .select(["campaign", "transaction_sn"])
    .where("credit_due_ms", "<=", store.nowMs())
    .orderBy("credit_due_ms")
    .limit(CREDITS_PER_PAGE)
    .execute();

  for (const [campaign, rows] of Map.groupBy(due, (row) => row.campaign)) {
    await inTransaction(store, async (transaction) => {
      const accounts = await transaction.campaign(campaign);
      if (accounts === undefined) return;
      const ids = rows.map((row) => row.transaction_sn);
      const batch = await RewardBatch.read(accounts, ids);
      for (const id of ids) batch.credit(id);
      await batch.save();
    });
  }
  return due.length === CREDITS_PER_PAGE;
}
