// Books the decisions in Redis's outbox. SQL's record of a transaction is authoritative: where
// Redis's differs, the money follows SQL and a correction is queued for Redis.
import { decodeRecord, encodeRecord, type RewardRecord } from "../../rules/record.ts";
import { awaitsPurchase } from "../../rules/refund.ts";
import type { OutboxEntry } from "../../store/index.ts";
import { upsert } from "../database/upsert.ts";
import { type CampaignAccounts, remainingOf } from "./campaign-accounts.ts";
import { bookForfeits } from "./forfeits.ts";
import { REVERSAL_REFUND, reversedAmong } from "./reversals.ts";
import { RewardBatch } from "./reward-batch.ts";

interface BookingContext {
  accounts: CampaignAccounts;
  batch: RewardBatch;
  creditAfterMs: number;
  /** Transactions whose payment reconciliation has reversed. */
  reversed: Set<string>;
}

async function prepare(
  accounts: CampaignAccounts,
  entries: OutboxEntry[],
  creditAfterMs: number,
): Promise<BookingContext> {
  const ids = entries.flatMap(({ records }) => records.map(([id]) => id));
  const batch = await RewardBatch.read(accounts, ids);
  const reversed = await reversedAmong(accounts.journal.trx, ids);
  return { accounts, batch, creditAfterMs, reversed };
}

function isAnswered(record: RewardRecord | undefined): boolean {
  return record !== undefined && !awaitsPurchase(record);
}

function bookGrant(
  { accounts, batch, creditAfterMs, reversed }: BookingContext,
  id: string,
  text: string,
): void {
  const record = decodeRecord(id, text);
  const known = batch.get(id);
  if (isAnswered(known)) {
    // Redis decided this id twice. A caller was promised the second reward, so its amount is
    // stranded and cannot be granted to anyone else.
    const details = { transaction_sn: id, detail: { cause: "decided_twice" } };
    accounts.move("stranded", "remaining", "stranded", record.rewardAmount, details);
    batch.queueCorrection(id, known, [undefined, record]);
    return;
  }
  batch.add(id, record, { from: "remaining", creditAfterMs, text });
  if (reversed.has(id)) batch.refund(id, REVERSAL_REFUND, accounts.journal.nowMs);
  if (batch.get(id) !== record) batch.queueCorrection(id, record);
}

function differs(record: RewardRecord | undefined, text: string): boolean {
  return record !== undefined && encodeRecord(record) !== text;
}

function bookRefund({ batch }: BookingContext, id: string, text: string): void {
  const after = decodeRecord(id, text);
  const refund = after.refunds.at(-1);
  if (refund === undefined) return;
  const known = batch.get(id);
  batch.refund(id, refund, refund.atMs);
  const before = { ...after, refunds: after.refunds.slice(0, -1) };
  const isRepeat = batch.get(id) === known;
  if (isRepeat || differs(batch.get(id), text)) batch.queueCorrection(id, known, [before, after]);
}

// A correction may have overwritten, in Redis, a refund that was booked after the correction was
// sent.
function checkCorrection({ batch }: BookingContext, id: string, text: string): void {
  if (differs(batch.get(id), text)) batch.queueCorrection(id, batch.get(id));
}

async function copyCounters(
  { journal, row }: CampaignAccounts,
  entries: OutboxEntry[],
): Promise<void> {
  const latest = new Map(entries.flatMap((entry) => entry.counters));
  const rows = [...latest].map(([name, value]) => ({
    campaign: row.name,
    name,
    value: Number(value),
  }));
  await upsert(journal.trx, "ledger_counters", rows);
}

/** Books the entries that directly follow the campaign's last booked one. */
export async function bookEntries(
  accounts: CampaignAccounts,
  entries: OutboxEntry[],
  creditAfterMs: number,
): Promise<void> {
  const { row, journal } = accounts;
  const booking = await prepare(accounts, entries, creditAfterMs);
  for (const entry of entries) {
    for (const [id, text] of entry.records) {
      if (entry.kind === "grants") bookGrant(booking, id, text);
      else if (entry.kind === "refund") bookRefund(booking, id, text);
      else checkCorrection(booking, id, text);
    }
    Object.assign(row, { seq: entry.seq, mark: entry.linkId, spent: entry.spent, net: entry.net });
    if (entry.kind === "ceiling_released") row.ceiling = entry.spent;
    accounts.setStatus(entry.paused, entry.closedAt);
  }
  await booking.batch.save();
  await bookForfeits(accounts, booking.batch.usersWithRefundedDraws);
  await copyCounters(accounts, entries);

  const corrected = entries.findLast((entry) => entry.kind === "correction")?.corrected;
  if (corrected === undefined) return;
  const queued = journal.trx.deleteFrom("ledger_corrections").where("campaign", "=", row.name);
  await queued.where("number", "<=", corrected).execute();
}

/**
 * Books entries that do not follow the last booked one, because they come from a former master or
 * from a Redis that was rolled back. It skips what SQL already has. A grant that the `from` account
 * cannot pay for is left to reconciliation.
 */
export async function bookEntriesFromOldEpochs(
  accounts: CampaignAccounts,
  entries: OutboxEntry[],
  from: "stranded" | "remaining",
  creditAfterMs: number,
): Promise<void> {
  const { row, journal } = accounts;
  const { batch, reversed } = await prepare(accounts, entries, creditAfterMs);
  const available = (): number =>
    from === "stranded" ? row.stranded : remainingOf(row) - (row.ceiling - row.spent);
  for (const { kind, records } of entries) {
    for (const [id, text] of records) {
      const known = batch.get(id);
      const record = decodeRecord(id, text);
      const refund = record.refunds.at(-1);
      if (kind === "grants" && !isAnswered(known) && record.rewardAmount <= available()) {
        batch.add(id, record, { from, creditAfterMs });
        if (reversed.has(id)) batch.refund(id, REVERSAL_REFUND, journal.nowMs);
      }
      // A refund of a grant that was skipped above is skipped too. Its tombstone would stop
      // reconciliation from paying that grant later.
      const isRefundable = known !== undefined || record.verdict === "voided";
      if (kind === "refund" && refund && isRefundable) batch.refund(id, refund, refund.atMs);
      if (batch.get(id) !== known) batch.queueCorrection(id, known);
    }
  }
  await batch.save();
  await bookForfeits(accounts, batch.usersWithRefundedDraws);
}
