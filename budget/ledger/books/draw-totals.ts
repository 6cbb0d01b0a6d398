// Running totals of each user's lottery draws, so that a refund need not reread all their
// purchases. `budget/rules/forfeit.ts` explains the rule that uses them. Most users never win, so a
// user's totals are first computed when they have a win that could be forfeited, and are updated
// from then on.
import { drawnStakeOf, keptStakeOf, owedFor } from "../../rules/forfeit.ts";
import { decodeRecord, type RewardRecord } from "../../rules/record.ts";
import { chunksOf } from "../database/chunks.ts";
import type { DrawTotalsRow, ForfeitableWinRow } from "../database/tables.ts";
import { upsert } from "../database/upsert.ts";
import type { CampaignAccounts } from "./campaign-accounts.ts";

/** A purchase with a draw that is newly booked, or whose record has changed. */
export interface DrawChange {
  id: string;
  userId: string;
  before: RewardRecord | undefined;
  after: RewardRecord;
}

export function addsRefund({ before, after }: DrawChange): boolean {
  return after.refunds.length > (before?.refunds.length ?? 0);
}

function isForfeitable({ row }: CampaignAccounts, { draw, drawTerms }: RewardRecord): boolean {
  return draw === "won" && (drawTerms?.forfeitOnReturn ?? row.forfeits_old_wins === 1);
}

// Wins stored by release 0.1.0 have no totals. If they can be forfeited, any refund computes the
// totals.
function needsTotals(accounts: CampaignAccounts, change: DrawChange): boolean {
  const mayHaveOldWins = accounts.row.forfeits_old_wins === 1;
  return isForfeitable(accounts, change.after) || (mayHaveOldWins && addsRefund(change));
}

export async function readDrawTotals(
  { journal, row }: CampaignAccounts,
  userIds: string[],
): Promise<DrawTotalsRow[]> {
  const all = journal.trx.selectFrom("ledger_draw_totals").selectAll();
  const totals: DrawTotalsRow[] = [];
  for (const chunk of chunksOf(userIds)) {
    const query = all.where("campaign", "=", row.name).where("user_id", "in", chunk);
    totals.push(...(await query.execute()));
  }
  return totals;
}

/** Every draw that is stored for these users, oldest first, as if it were newly booked. */
async function storedDraws(accounts: CampaignAccounts, userIds: string[]): Promise<DrawChange[]> {
  const draws: DrawChange[] = [];
  for (const chunk of chunksOf(userIds)) {
    // The campaign is filtered below. In the query, it would make SQLite scan all of its rewards.
    const all = accounts.journal.trx.selectFrom("ledger_rewards").selectAll();
    const rows = await all.where("user_id", "in", chunk).orderBy("transaction_sn").execute();
    for (const { campaign, transaction_sn: id, user_id: userId, record } of rows) {
      const after = decodeRecord(id, record);
      if (campaign !== accounts.row.name || after.draw === "none") continue;
      draws.push({ id, userId, before: undefined, after });
    }
  }
  return draws.sort((a, b) => a.after.decidedAtMs - b.after.decidedAtMs);
}

interface WinChanges {
  added: ForfeitableWinRow[];
  /** The ids of wins that are now wholly refunded or forfeited. */
  ended: string[];
}

function apply(
  accounts: CampaignAccounts,
  totals: DrawTotalsRow,
  { id, before, after }: DrawChange,
  wins: WinChanges,
): void {
  const isNew = before === undefined || before.draw === "none";
  totals.owed += owedFor(after) - (isNew ? 0 : owedFor(before));
  if (!isForfeitable(accounts, after)) {
    if (isNew) totals.other_stakes += drawnStakeOf(after);
  } else if (keptStakeOf(after) === 0) {
    wins.ended.push(id);
  } else if (isNew) {
    const { campaign, user_id, other_stakes } = totals;
    const number = ++totals.last_win;
    wins.added.push({ campaign, transaction_sn: id, user_id, number, other_stakes });
  }
}

/** Applies changes in the order they were decided. Call it before their records are saved. */
export async function updateDrawTotals(
  accounts: CampaignAccounts,
  changes: DrawChange[],
): Promise<void> {
  const { trx } = accounts.journal;
  const campaign = accounts.row.name;
  const userIds = [...new Set(changes.map(({ userId }) => userId))];
  const byUser = new Map(
    (await readDrawTotals(accounts, userIds)).map((row) => [row.user_id, row]),
  );

  const newUserIds: string[] = [];
  for (const change of changes) {
    const { userId } = change;
    if (byUser.has(userId) || !needsTotals(accounts, change)) continue;
    byUser.set(userId, { campaign, user_id: userId, owed: 0, other_stakes: 0, last_win: 0 });
    newUserIds.push(userId);
  }

  const wins: WinChanges = { added: [], ended: [] };
  for (const change of [...(await storedDraws(accounts, newUserIds)), ...changes]) {
    const totals = byUser.get(change.userId);
    if (totals !== undefined) apply(accounts, totals, change, wins);
  }

  await upsert(trx, "ledger_draw_totals", [...byUser.values()]);
  for (const rows of chunksOf(wins.added)) {
    await trx.insertInto("ledger_forfeitable_wins").values(rows).execute();
  }
  for (const ids of chunksOf(wins.ended)) {
    const ofCampaign = trx.deleteFrom("ledger_forfeitable_wins").where("campaign", "=", campaign);
    await ofCampaign.where("transaction_sn", "in", ids).execute();
  }
}
