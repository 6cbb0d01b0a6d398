// Queries for the rewards, refusals and voids that the books hold.
import {
  decodeRecord,
  type Outcome,
  outcomeOf,
  type Purchase,
  type Refund,
  type RewardRecord,
} from "../../rules/record.ts";
import { takenBackOf } from "../../rules/refund.ts";
import type { CampaignRow, Database, RewardRow } from "../database/tables.ts";
import { allCampaigns } from "./campaign-accounts.ts";
import { readRewards } from "./reward-batch.ts";

const PAGE_ROWS = 5000;

export interface BookedReward {
  campaign: string;
  currency: string;
  transactionSn: string;
  outcome: Outcome;
  /** Absent when a refund or void arrived for a purchase that was never sent. */
  purchase: Purchase | undefined;
  /**
   * True if it was rebuilt from an event of release 0.1.0, so that the purchase amount is an
   * estimate.
   */
  isFromEvent: boolean;
  /** The amount that was granted, before any refund. */
  rewardAmount: number;
  takenBack: number;
  lotteryWin: boolean;
  /** Absent when the purchase had no draw. */
  lottery: Pick<RewardRecord, "draw" | "drawTerms" | "repaid"> | undefined;
  decidedAtMs: number;
  refunds: Refund[];
}

/** A reward's time is that of its decision, or of its purchase if that is later. */
export interface RewardFilter {
  campaign?: string;
  fromMs?: number;
  /** Not included. */
  toMs?: number;
}

function bookedReward({ name, currency }: CampaignRow, row: RewardRow): BookedReward {
  const record = decodeRecord(row.transaction_sn, row.record);
  const { purchase, rewardAmount, decidedAtMs, refunds, draw, drawTerms, repaid } = record;
  return {
    campaign: name,
    currency,
    transactionSn: row.transaction_sn,
    outcome: outcomeOf(record),
    purchase,
    isFromEvent: record.isFromEvent ?? false,
    rewardAmount,
    takenBack: takenBackOf(record),
    lotteryWin: draw === "won",
    lottery: draw === "none" ? undefined : { draw, drawTerms, repaid },
    decidedAtMs,
    refunds,
  };
}

export async function* rewardRows(
  db: Database,
  campaign: string,
  { fromMs = 0, toMs = Number.MAX_SAFE_INTEGER }: RewardFilter = {},
): AsyncGenerator<RewardRow[]> {
  const all = db.selectFrom("ledger_rewards").selectAll().where("campaign", "=", campaign);
  const inOrder = all.orderBy("known_at_ms").orderBy("transaction_sn").limit(PAGE_ROWS);
  let last = { known_at_ms: fromMs, transaction_sn: "" };
  while (last.known_at_ms < toMs) {
    // This takes two queries, because MySQL uses no index for `(time, id) > (?, ?)`.
    const { known_at_ms: atMs, transaction_sn: id } = last;
    let page = await inOrder
      .where("known_at_ms", "=", atMs)
      .where("transaction_sn", ">", id)
      .execute();
    if (page.length === 0) {
      page = await inOrder
        .where("known_at_ms", ">", atMs)
        .where("known_at_ms", "<", toMs)
        .execute();
    }
    const end = page.at(-1);
    if (end === undefined) return;
    yield page;
    last = end;
  }
}

export async function* rewardPages(
  db: Database,
  filter: RewardFilter,
): AsyncGenerator<BookedReward[]> {
  for (const campaign of await allCampaigns(db)) {
    if (campaign.name !== (filter.campaign ?? campaign.name)) continue;
    for await (const rows of rewardRows(db, campaign.name, filter)) {
      yield rows.map((row) => bookedReward(campaign, row));
    }
  }
}

export async function rewardsFor(db: Database, transactionSns: string[]): Promise<BookedReward[]> {
  const found: BookedReward[] = [];
  for (const campaign of await allCampaigns(db)) {
    const rows = await readRewards(db, campaign.name, [...new Set(transactionSns)]);
    for (const row of rows) found.push(bookedReward(campaign, row));
  }
  return found;
}

export function latestRecords(
  db: Database,
  campaign: string,
  count: number,
): Promise<Pick<RewardRow, "transaction_sn" | "record">[]> {
  // Every row has such a time, but PostgreSQL uses the index by time only if the query says so.
  return db
    .selectFrom("ledger_rewards")
    .select(["transaction_sn", "record"])
    .where("campaign", "=", campaign)
    .where("known_at_ms", ">=", 0)
    .orderBy("known_at_ms", "desc")
    .limit(count)
    .execute();
}

/** The records of these ids, in order, for a sidecar whose Redis has forgotten them. */
export async function lookUp(
  db: Database,
  campaign: string,
  ids: string[],
): Promise<(string | null)[]> {
  const rows = await readRewards(db, campaign, ids);
  const records = new Map(rows.map((row) => [row.transaction_sn, row.record]));
  return ids.map((id) => records.get(id) ?? null);
}
