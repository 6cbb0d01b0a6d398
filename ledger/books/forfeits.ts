import {
  decodeRecord,
  forfeitsAmong,
  type RewardRecord,
} from "../../budget-sidecar/redis/index.ts";
import { chunksOf } from "../database/chunks.ts";
import type { CampaignBook } from "./campaign-book.ts";
import { RewardSheet } from "./reward-sheet.ts";

/** Takes back the lottery wins that these users' refunds have left unpaid for. */
export async function bookForfeits(book: CampaignBook, userIds: string[]): Promise<void> {
  for (const chunk of chunksOf(userIds)) {
    // Naming the campaign too would tempt SQLite to walk all of its rewards.
    const all = book.posting.trx.selectFrom("ledger_rewards").selectAll();
    const rows = await all.where("user_id", "in", chunk).orderBy("transaction_sn").execute();
    const records = rows
      .filter((row) => row.campaign === book.row.name)
      .map((row) => decodeRecord(row.transaction_sn, row.record))
      .sort((a, b) => a.decidedAtMs - b.decidedAtMs);
    const byUser = Map.groupBy(records, (record) => record.purchase?.userId);
    const wins = [...byUser.values()].flatMap(forfeitsAmong);

    const idOf = (win: RewardRecord): string => win.purchase?.transactionSn ?? "";
    const sheet = await RewardSheet.read(book, wins.map(idOf));
    for (const win of wins) {
      const before = sheet.get(idOf(win));
      sheet.reduce(idOf(win), win, `surgegate:forfeit:${win.forfeit?.stake}`);
      sheet.correct(idOf(win), before);
    }
    await sheet.save();
  }
}
