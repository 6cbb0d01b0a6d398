// The log of restores, kept in the books. A restore's gap is what happened between the backup and
// the restore. A campaign grants nothing until its gap is closed.
import type { RestoreDeclaration, GapApproval } from "../../../contracts/restores.ts";
import { allCampaigns } from "../books/campaign-accounts.ts";
import { type SqlStore, inTransaction, type BooksTransaction } from "../books/transaction.ts";
import type { Database } from "../database/tables.ts";
import { upsert } from "../database/upsert.ts";

export interface CampaignGap {
  /** What was granted or stranded in the restored books. */
  usedAtBackup: number;
  /** What the ledger found in Redis. Absent until it has looked, or if Redis had nothing. */
  redis?: {
    /** The most that was granted or stranded, as far as this Redis knows. */
    used: number;
    /** False if it may have lost later writes, so that the true figure may be higher. */
    isCurrent: boolean;
  };
  /** What the operator must provide before the gap can close. */
  needs?: string;
  closed?: { by: "redis" | "statement"; stranded: number };
}

export interface BooksStatement extends GapApproval {
  atMs: number;
  /** By campaign, the most that was granted or stranded in the gap. */
  granted: Record<string, number>;
  /** Whether a campaign with no figure had no grants beyond those that have been found. */
  nothingLost: boolean;
  /** Campaigns that were paused in the gap. */
  paused: string[];
}

export interface BooksDeclaration extends RestoreDeclaration {
  /** True if Redis was stopped with its files intact, so that its restart lost no writes. */
  isRedisKept?: boolean;
}

export interface BooksRestore extends BooksDeclaration {
  number: number;
  declaredAtMs: number;
  closedAtMs?: number;
  /** The restored journal's last entry, and when it was booked. */
  lastEntry: number;
  lastEntryAtMs: number;
  /** The last sequence number of the events that have been booked again, if any were given. */
  eventsThrough?: number;
  campaigns: Record<string, CampaignGap>;
  statement?: BooksStatement;
}

/** Oldest first. */
export async function allRestores(db: Database): Promise<BooksRestore[]> {
  const rows = await db.selectFrom("ledger_restores").select("record").orderBy("number").execute();
  return rows.map(({ record }) => JSON.parse(record) as BooksRestore);
}

export async function openRestore(db: Database): Promise<BooksRestore | undefined> {
  const latest = (await allRestores(db)).at(-1);
  return latest?.closedAtMs === undefined ? latest : undefined;
}

/** Returns the campaign's gap, and adds one for a campaign that was created after the backup. */
export function gapOf(restore: BooksRestore, campaign: string): CampaignGap {
  if (!Object.hasOwn(restore.campaigns, campaign)) {
    restore.campaigns[campaign] = { usedAtBackup: 0 };
  }
  return restore.campaigns[campaign] as CampaignGap;
}

async function save(trx: Database, restore: BooksRestore): Promise<void> {
  const row = { number: restore.number, record: JSON.stringify(restore) };
  await upsert(trx, "ledger_restores", [row]);
}

/** Runs `work` in one transaction with the open restore, which it may change. With none, it does nothing. */
export function changeOpenRestore<Result>(
  store: SqlStore,
  work: (restore: BooksRestore, transaction: BooksTransaction) => Promise<Result>,
): Promise<Result | undefined> {
  return inTransaction(store, async (transaction) => {
    const restore = await openRestore(transaction.trx);
    if (restore === undefined) return undefined;
    const result = await work(restore, transaction);
    await save(transaction.trx, restore);
    return result;
  });
}

type GapStart = Pick<BooksRestore, "lastEntry" | "lastEntryAtMs" | "campaigns">;

async function startOfNewGap(trx: Database): Promise<GapStart> {
  const entries = trx.selectFrom("ledger_journal").select(["entry", "at_ms"]);
  const last = await entries.orderBy("entry", "desc").limit(1).executeTakeFirst();
  const campaigns = (await allCampaigns(trx)).map(({ name, granted, stranded }) => {
    return [name, { usedAtBackup: granted + stranded }] as const;
  });
  return {
    lastEntry: last?.entry ?? 0,
    lastEntryAtMs: last?.at_ms ?? 0,
    campaigns: Object.fromEntries(campaigns),
  };
}

/** If an earlier gap is still open, the new one starts where it did and needs a new statement. */
function startOfOpenGap({ lastEntry, lastEntryAtMs, campaigns }: BooksRestore): GapStart {
  const reset = Object.entries(campaigns).map(([name, { usedAtBackup }]) => {
    return [name, { usedAtBackup }] as const;
  });
  return { lastEntry, lastEntryAtMs, campaigns: Object.fromEntries(reset) };
}

/** Opens a gap. Every ledger on these books stops granting and crediting within a fifth of a second. */
export function declareRestore(store: SqlStore, declaration: BooksDeclaration): Promise<void> {
  return inTransaction(store, async ({ trx, nowMs }) => {
    const restores = await allRestores(trx);
    const open = await openRestore(trx);
    // Several processes may notice the same restore.
    if (open !== undefined && declaration.cause === "redis_ahead") return;
    const start = open === undefined ? await startOfNewGap(trx) : startOfOpenGap(open);
    const eventsThrough = open?.eventsThrough;
    const number = restores.length + 1;
    await save(trx, { number, declaredAtMs: nowMs, ...declaration, ...start, eventsThrough });
  });
}
