import { RewardSheet } from "./reward-sheet.ts";
import { type Store, write } from "./writing.ts";

const CREDITS_AT_ONCE = 1024;

/** Credits rewards whose hold has ended. Says whether more may be due. */
export async function creditDue(store: Store): Promise<boolean> {
  const due = await store.db
    .selectFrom("ledger_rewards")
    .select(["campaign", "transaction_sn"])
    .where("credit_due_ms", "<=", store.nowMs())
    .orderBy("credit_due_ms")
    .limit(CREDITS_AT_ONCE)
    .execute();

  for (const [campaign, rows] of Map.groupBy(due, (row) => row.campaign)) {
    await write(store, async (writing) => {
      const book = await writing.campaign(campaign);
      if (book === undefined) return;
      const ids = rows.map((row) => row.transaction_sn);
      const sheet = await RewardSheet.read(book, ids);
      for (const id of ids) sheet.credit(id);
      await sheet.save();
    });
  }
  return due.length === CREDITS_AT_ONCE;
}
