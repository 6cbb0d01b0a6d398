// Reading the books.
import { sql } from "kysely";
import {
  decodeRecord,
  type Outcome,
  outcomeOf,
  type Purchase,
  type Refund,
  takenBackOf,
} from "../../budget-sidecar/redis/index.ts";
import type { Account, CampaignRow, Database, RewardRow } from "../database/tables.ts";
import { readCampaign, remainingOf, statusOf } from "./campaign-book.ts";
import { readRewards } from "./reward-sheet.ts";

const PAGE_ROWS = 5000;

export interface BookedReward {
  campaign: string;
  currency: string;
  transactionSn: string;
  outcome: Outcome;
  /** Absent from a tombstone. */
  purchase: Purchase | undefined;
  /** As granted, before refunds. */
  rewardAmount: number;
  takenBack: number;
  lotteryWin: boolean;
  decidedAtMs: number;
  refunds: Refund[];
}

/** The times are of the decision, or of the purchase if that is later. */
export interface RewardFilter {
  campaign?: string;
  fromMs?: number;
  /** Not included. */
  toMs?: number;
}

export interface Totals {
  currency: string;
  status: ReturnType<typeof statusOf>;
  budget: number;
  /** Net of refunds. */
  granted: number;
  stranded: number;
  remaining: number;
  grossGranted: number;
  takenBack: number;
  accrued: number;
  credited: number;
  paidFromStranded: number;
  rewardCount: number;
}

export type Wallet = Record<string, { accrued: number; credited: number }>;

/** Runs `work` on the books as they stand at one moment. It keeps no writer waiting. */
export function snapshot<Result>(
  db: Database,
  work: (trx: Database) => Promise<Result>,
): Promise<Result> {
  // TiDB refuses READ ONLY, so only SQLite, which needs it, is told.
  const isSqlite = !db.getExecutor().adapter.supportsMultipleConnections;
  const transaction = db.transaction().setIsolationLevel("repeatable read");
  return (isSqlite ? transaction.setAccessMode("read only") : transaction).execute(work);
}

export function allCampaigns(db: Database): Promise<CampaignRow[]> {
  return db.selectFrom("ledger_campaigns").selectAll().orderBy("name").execute();
}

export async function campaignNames(db: Database): Promise<string[]> {
  return (await allCampaigns(db)).map((row) => row.name);
}

function bookedReward({ name, currency }: CampaignRow, row: RewardRow): BookedReward {
  const record = decodeRecord(row.transaction_sn, row.record);
  const { purchase, rewardAmount, decidedAtMs, refunds } = record;
  return {
    campaign: name,
    currency,
    transactionSn: row.transaction_sn,
    outcome: outcomeOf(record),
    purchase,
    rewardAmount,
    takenBack: takenBackOf(record),
    lotteryWin: record.draw === "won",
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
    // Two plain ranges, since MySQL does not use an index for a comparison of rows.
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

export async function walletOf(db: Database, userId: string): Promise<Wallet> {
  const sums = await db
    .selectFrom("ledger_rewards")
    .select([
      "campaign",
      sql<string>`sum(case when credit_due_ms is null then 0 else net end)`.as("accrued"),
      sql<string>`sum(case when credit_due_ms is null then net else 0 end)`.as("credited"),
    ])
    .where("user_id", "=", userId)
    // Grouping by the bare column would tempt SQLite to walk the whole primary key.
    .groupBy(["user_id", "campaign"])
    .execute();

  const wallet: Wallet = {};
  for (const { name, currency } of await allCampaigns(db)) {
    const balance = (wallet[currency] ??= { accrued: 0, credited: 0 });
    const sum = sums.find(({ campaign }) => campaign === name);
    balance.accrued += Number(sum?.accrued ?? 0);
    balance.credited += Number(sum?.credited ?? 0);
  }
  return wallet;
}

export interface Flow {
  kind: string;
  debit: Account | null;
  credit: Account | null;
  amount: number;
  entries: number;
}

/** A campaign's journal, summed by kind and pair of accounts. */
export async function flowsOf(db: Database, campaign: string): Promise<Flow[]> {
  const rows = await db
    .selectFrom("ledger_journal")
    .select(["kind", "debit", "credit"])
    .select((eb) => [eb.fn.sum("amount").as("amount"), eb.fn.countAll().as("entries")])
    .where("campaign", "=", campaign)
    .groupBy(["kind", "debit", "credit"])
    .execute();
  return rows.map((row) => ({ ...row, amount: Number(row.amount), entries: Number(row.entries) }));
}

const sumOf = (flows: Flow[]): number => flows.reduce((sum, flow) => sum + flow.amount, 0);

export function balanceOf(flows: Flow[], account: Account): number {
  const into = flows.filter((flow) => flow.credit === account);
  return sumOf(into) - sumOf(flows.filter((flow) => flow.debit === account));
}

export function totalsOf(db: Database, campaign: string): Promise<Totals | undefined> {
  return snapshot(db, async (trx) => {
    const row = await readCampaign(trx, campaign);
    if (row === undefined) return undefined;
    const flows = await flowsOf(trx, campaign);
    const grants = flows.filter((flow) => flow.kind === "granted");
    const { currency, budget, granted, stranded } = row;
    return {
      currency,
      status: statusOf(row),
      budget,
      granted,
      stranded,
      remaining: remainingOf(row),
      grossGranted: sumOf(grants),
      takenBack: sumOf(flows.filter((flow) => flow.kind === "reversed")),
      accrued: balanceOf(flows, "accrued"),
      credited: balanceOf(flows, "wallet"),
      paidFromStranded: sumOf(grants.filter((flow) => flow.debit === "stranded")),
      rewardCount: grants.reduce((count, flow) => count + flow.entries, 0),
    };
  });
}

export async function booksId(db: Database): Promise<string> {
  return (await db.selectFrom("ledger_head").select("id").executeTakeFirstOrThrow()).id;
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
