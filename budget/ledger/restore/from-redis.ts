// Recovers a restore's gap from Redis. Redis has exact totals and cap counters, but keeps each
// answer for only one to two retry windows. After a long gap it knows how much was granted, but not
// to whom.
import { DatabaseSync } from "node:sqlite";
import { setImmediate } from "node:timers/promises";
import { drawsOf, userTotal } from "../../rules/counters.ts";
import { decodeRecord, type RewardRecord } from "../../rules/record.ts";
import { awaitsPurchase, netOf } from "../../rules/refund.ts";
import { type FrozenState, type LedgerScripts, PAGE_RECORDS } from "../../store/index.ts";
import { forfeitRefundId } from "../books/forfeits.ts";
import type { RewardBatch } from "../books/reward-batch.ts";
import type { SqlStore, BooksTransaction } from "../books/transaction.ts";
import type { CampaignRow } from "../database/tables.ts";
import { changeCounters, readCounters, rebook } from "./rebooking.ts";
import { type BooksRestore, changeOpenRestore, gapOf } from "./restores.ts";

/** Whether this Redis saw everything that happened in the gap, and has lost no write since. */
export function isCurrent(state: FrozenState, row: CampaignRow, restore: BooksRestore): boolean {
  if (!state.wasIntact || state.epoch < row.epoch) return false;
  if (state.epoch > row.epoch || state.booked > row.seq) return true;
  // Before an operator declared the restore, a ledger may have loaded an empty Redis from the restored
  // books. Such a Redis agrees with them and knows nothing of the gap.
  return restore.cause !== "declared" && state.seq >= row.seq;
}

/**
 * Whether Redis still has every answer that was written after the restored books' position. Totals
 * cannot show this, because a void, a refusal or a fully refunded grant changes none of them.
 */
export function hasEveryAnswerInGap(state: FrozenState, row: CampaignRow): boolean {
  if (!state.hasDroppedAnswers) return true;
  // Outbox positions from different epochs cannot be compared.
  return state.epoch === row.epoch && state.droppedSeq <= row.seq;
}

/**
 * Updates SQL's record to match Redis's. The grant, each refund and the forfeit are booked
 * separately, so that each produces an event with the same id as the lost one.
 */
function catchUp(
  batch: RewardBatch,
  id: string,
  inRedis: RewardRecord,
  creditAfterMs: number,
): void {
  const known = batch.get(id);
  const isNewAnswer =
    known === undefined || (awaitsPurchase(known) && inRedis.purchase !== undefined);
  if (isNewAnswer || (inRedis.verdict === "granted" && known.verdict !== "granted")) {
    const asDecided = { ...inRedis, refunds: [], forfeit: undefined };
    batch.add(id, asDecided, { from: "remaining", creditAfterMs });
  }

  for (const refund of inRedis.refunds) {
    const record = batch.get(id) ?? inRedis;
    if (record.refunds.some(({ refundId }) => refundId === refund.refundId)) continue;
    const takenBack = Math.min(refund.takenBack, netOf(record));
    const refunds = [...record.refunds, { ...refund, takenBack }];
    batch.reduce(id, { ...record, refunds }, refund.refundId);
  }

  const record = batch.get(id) ?? inRedis;
  const forfeited = { ...record, forfeit: inRedis.forfeit };
  if (netOf(forfeited) < netOf(record) && netOf(forfeited) >= netOf(inRedis)) {
    batch.reduce(id, forfeited, forfeitRefundId(forfeited));
  }
}

/** Runs `work` unless the campaign's gap has been closed meanwhile, as another ledger may have done. */
async function whileHeld(
  store: SqlStore,
  campaign: string,
  work: (transaction: BooksTransaction) => Promise<void>,
): Promise<void> {
  await changeOpenRestore(store, async (restore, transaction) => {
    if (gapOf(restore, campaign).closed === undefined) await work(transaction);
  });
}

/**
 * Pages of Redis's answers in the order they were decided, because forfeits depend on that order.
 * There may be millions, so they are sorted in a temporary database.
 */
async function* answersInOrder(
  scripts: LedgerScripts,
): AsyncGenerator<{ id: string; text: string }[]> {
  using sorted = new DatabaseSync("");
  sorted.exec(
    "CREATE TABLE answers (at_ms, id, text, PRIMARY KEY (at_ms, id)) WITHOUT ROWID; BEGIN",
  );
  const insert = sorted.prepare("REPLACE INTO answers VALUES (?, ?, ?)");
  // A record that was refunded lately is in both hashes, and the newer one replaces the older.
  for (const hash of ["olderAnswers", "answers"] as const) {
    for await (const page of scripts.scan(hash)) {
      for (const [id, text] of page) insert.run(decodeRecord(id, text).decidedAtMs, id, text);
    }
  }

  const pageAfter = sorted.prepare(
    "SELECT * FROM answers WHERE (at_ms, id) > (?, ?) ORDER BY at_ms, id LIMIT ?",
  );
  type Row = { at_ms: number; id: string; text: string };
  for (let last: Row | undefined = { at_ms: -1, id: "", text: "" }; last !== undefined;) {
    const page = pageAfter.all(last.at_ms, last.id, PAGE_RECORDS) as Row[];
    if (page.length > 0) yield page;
    last = page.at(-1);
  }
}

/**
 * Books Redis's answers, and returns the users with a refunded draw, who may still owe a forfeit.
 */
export async function rebookAnswers(
  store: SqlStore,
  scripts: LedgerScripts,
  campaign: string,
  creditAfterMs: number,
): Promise<string[]> {
  const users = new Set<string>();
  for await (const page of answersInOrder(scripts)) {
    const ids = page.map(({ id }) => id);
    await whileHeld(store, campaign, async (transaction) => {
      const accounts = await transaction.campaign(campaign);
      if (accounts === undefined) return;
      const changed = await rebook(accounts, ids, (batch) => {
        for (const { id, text } of page) catchUp(batch, id, decodeRecord(id, text), creditAfterMs);
      });
      for (const user of changed.usersWithRefundedDraws) users.add(user);
    });
    // SQLite calls are synchronous, so without this the ledger could not serve requests meanwhile.
    await setImmediate();
  }
  return [...users];
}

/**
 * Compares each user's total and number of draws in Redis and SQL. The campaign's total is not
 * enough, because a missing grant and a missing refund of the same size cancel out.
 */
export async function agreeOnEveryUser(
  { db }: SqlStore,
  scripts: LedgerScripts,
  campaign: string,
): Promise<boolean> {
  const prefixes = [userTotal(""), drawsOf("")];
  for await (const page of scripts.scan("counters")) {
    const totals = page.filter(([name]) => prefixes.some((prefix) => name.startsWith(prefix)));
    const names = totals.map(([name]) => name);
    const inSql = await readCounters(db, campaign, names);
    if (totals.some(([name, value]) => (inSql.get(name) ?? 0) !== Number(value))) return false;
  }
  return true;
}

/**
 * Raises SQL's cap counters to Redis's, which still count the grants whose answers were dropped.
 */
export async function raiseCounters(
  store: SqlStore,
  scripts: LedgerScripts,
  campaign: string,
): Promise<void> {
  for await (const page of scripts.scan("counters")) {
    const totals = page.map(([name, value]): [string, number] => [name, Number(value)]);
    await whileHeld(store, campaign, ({ trx }) => changeCounters(trx, campaign, totals, Math.max));
  }
}
