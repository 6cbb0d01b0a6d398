// Background updates from SQL to a trusted Redis: corrections, old ids and expired counters.
import { type CounterChanges, oldestLiveCounter } from "../../rules/counters.ts";
import type { Backfill, LedgerScripts } from "../../store/index.ts";
import type { Logger } from "../../../service/log.ts";
import type { CampaignAccounts } from "../books/campaign-accounts.ts";
import type { SqlStore } from "../books/transaction.ts";
import type { CampaignRow } from "../database/tables.ts";

/** Small enough for one script call, even if every correction changes several counters. */
const ROWS_PER_PAGE = 128;
/** Redis makes no decisions while it adds a page of ids, which takes a few milliseconds. */
const IDS_PER_PAGE = 1000;

/**
 * Sends Redis a page of the queued corrections, and returns whether there were any. A correction
 * stays queued until the outbox entry that confirms it is booked.
 */
export async function sendCorrections(
  { db }: SqlStore,
  scripts: LedgerScripts,
  books: string,
  row: CampaignRow,
): Promise<boolean> {
  if (row.last_correction === 0) return false;
  const queued = await db
    .selectFrom("ledger_corrections as c")
    .innerJoin("ledger_rewards as r", (join) =>
      join
        .onRef("r.campaign", "=", "c.campaign")
        .onRef("r.transaction_sn", "=", "c.transaction_sn"),
    )
    .select(["c.number", "c.transaction_sn", "c.counters", "r.record"])
    .where("c.campaign", "=", row.name)
    .orderBy("c.number")
    .limit(ROWS_PER_PAGE)
    .execute();
  if (queued.length === 0) return false;

  const corrections = queued.map(({ number, transaction_sn: transactionSn, record, counters }) => {
    return { number, transactionSn, record, counters: JSON.parse(counters) as CounterChanges };
  });
  await scripts.correct({ books, epoch: row.epoch, seq: row.seq }, corrections);
  return true;
}

/**
 * The cap counters of a newly loaded epoch do not include the queued corrections. Its ceiling must
 * stay at 0 until they are applied, or a user could exceed a cap.
 */
export async function awaitsCorrections({ row, journal }: CampaignAccounts): Promise<boolean> {
  if (row.ceiling > 0 || row.last_correction === 0) return false;
  const queued = journal.trx.selectFrom("ledger_corrections").select("number");
  return (await queued.where("campaign", "=", row.name).limit(1).execute()).length > 0;
}

/**
 * Sends Redis the next page of a campaign's ids, after a reload or an upgrade. Until it has them all,
 * sidecars look up every new id in the ledger.
 */
export async function backfillIds(
  { db, log }: SqlStore & { log: Pick<Logger, "info"> },
  scripts: LedgerScripts,
  campaign: string,
  request: Backfill,
): Promise<void> {
  const rows = await db
    .selectFrom("ledger_rewards")
    .select("transaction_sn")
    .where("campaign", "=", campaign)
    .where("transaction_sn", ">", request.after)
    .orderBy("transaction_sn")
    .limit(IDS_PER_PAGE)
    .execute();
  const ids = rows.map((row) => row.transaction_sn);
  const isLast = ids.length < IDS_PER_PAGE;
  await scripts.backfillIds(request, ids, isLast);
  if (isLast) log.info({ campaign }, "Redis has every old id, so new ones need no look-up");
}

/** Deletes a page of the counters of past days and months. Returns whether there may be more. */
export async function deleteExpiredCounters(
  { db, nowMs }: SqlStore,
  scripts: LedgerScripts,
  campaign: string,
): Promise<boolean> {
  const old = await db
    .selectFrom("ledger_counters")
    .select("name")
    .where("campaign", "=", campaign)
    .where("name", "<", oldestLiveCounter(nowMs()))
    .limit(ROWS_PER_PAGE)
    .execute();
  if (old.length === 0) return false;

  const names = old.map(({ name }) => name);
  await scripts.deleteCounters(names);
  const rows = db.deleteFrom("ledger_counters").where("campaign", "=", campaign);
  await rows.where("name", "in", names).execute();
  return true;
}
