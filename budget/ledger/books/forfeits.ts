// Takes back a lottery win when its user returns the losing purchases that they made to get it.
// `budget/rules/forfeit.ts` explains the rule.
import { keptStakeOf, withForfeit } from "../../rules/forfeit.ts";
import type { RewardRecord } from "../../rules/record.ts";
import { invariant } from "../../../contracts/errors.ts";
import type { DrawTotalsRow, ForfeitableWinRow } from "../database/tables.ts";
import type { CampaignAccounts } from "./campaign-accounts.ts";
import { readDrawTotals } from "./draw-totals.ts";
import { RewardBatch } from "./reward-batch.ts";

const FORFEIT_ID_PREFIX = "surgegate:forfeit:";

/** The `refund_id` of a forfeit's event. It holds the whole stake forfeited so far, so it is unique. */
export function forfeitRefundId(win: RewardRecord): string {
  return `${FORFEIT_ID_PREFIX}${win.forfeit?.stake}`;
}

/** The stake in a forfeit's `refund_id`, or undefined for the id of an ordinary refund. */
export function forfeitedStakeIn(refundId: string): number | undefined {
  if (!refundId.startsWith(FORFEIT_ID_PREFIX)) return undefined;
  return Number(refundId.slice(FORFEIT_ID_PREFIX.length));
}

function latestWinBefore(
  { journal }: CampaignAccounts,
  { campaign, user_id: userId }: DrawTotalsRow,
  number: number,
): Promise<ForfeitableWinRow | undefined> {
  return journal.trx
    .selectFrom("ledger_forfeitable_wins")
    .selectAll()
    .where("campaign", "=", campaign)
    .where("user_id", "=", userId)
    .where("number", "<", number)
    .orderBy("number", "desc")
    .limit(1)
    .executeTakeFirst();
}

/** Forfeits up to `unpaid` of a win's stake, and returns the stake that the win had before. */
async function forfeit(accounts: CampaignAccounts, id: string, unpaid: number): Promise<number> {
  const batch = await RewardBatch.read(accounts, [id]);
  const before = batch.get(id);
  invariant(before !== undefined, "a forfeitable win is booked");
  const after = withForfeit(before, unpaid);
  batch.reduce(id, after, forfeitRefundId(after));
  batch.queueCorrection(id, before);
  await batch.save();
  return keptStakeOf(before);
}

// This works backwards from the user's latest win, and stops at the first one that kept purchases
// still pay for. A refund thus reads at most one win more than it forfeits, however many the user
// has.
async function forfeitUnpaidWins(accounts: CampaignAccounts, totals: DrawTotalsRow): Promise<void> {
  let owed = totals.owed;
  let number = totals.last_win + 1;
  while (owed > 0) {
    const win = await latestWinBefore(accounts, totals, number);
    if (win === undefined) return;
    const laterStakes = totals.other_stakes - win.other_stakes;
    if (laterStakes >= owed) return;
    owed -= await forfeit(accounts, win.transaction_sn, owed - laterStakes);
    number = win.number;
  }
}

/** Books the forfeits that these users' refunds cause. Call it after the refunds are saved. */
export async function bookForfeits(accounts: CampaignAccounts, userIds: string[]): Promise<void> {
  for (const totals of await readDrawTotals(accounts, userIds))
    await forfeitUnpaidWins(accounts, totals);
}
