// Books what Redis decided. SQL's record of a transaction is the one that counts: where Redis's
// differs, the money follows SQL's and Redis is corrected.
import { decodeRecord, encodeRecord, type RewardRecord } from "../../rules/record.ts";
import { awaitsPurchase } from "../../rules/refund.ts";
import type { OutboxEntry } from "../../store/index.ts";
import { chunksOf } from "../database/chunks.ts";
import { type CampaignAccounts, remainingOf } from "./campaign-accounts.ts";
import { bookForfeits } from "./forfeits.ts";
import { REVERSAL, reversedAmong } from "./reversals.ts";
import { RewardBatch } from "./reward-batch.ts";

interface Booking {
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
): Promise<Booking> {
  const ids = entries.flatMap(({ records }) => records.map(([id]) => id));
  const batch = await RewardBatch.read(accounts, ids);
  return {
    accounts,
    batch,
    creditAfterMs,
    reversed: await reversedAmong(accounts.journal.trx, ids),
  };
}

function isAnswered(record: RewardRecord | undefined): boolean {
  return record !== undefined && !awaitsPurchase(record);
}

function bookGrant(
  { accounts, batch, creditAfterMs, reversed }: Booking,
  id: string,
  text: string,
): void {
  const record = decodeRecord(id, text);
  const known = batch.get(id);
  if (isAnswered(known)) {
    // Somebody was told of this second reward, so its money is not handed out again.
    const more = { transaction_sn: id, detail: { cause: "decided_twice" } };
    accounts.move("stranded", "remaining", "stranded", record.rewardAmount, more);
    batch.correct(id, known, [undefined, record]);
    return;
  }
  batch.add(id, record, { from: "remaining", creditAfterMs, text });
  if (reversed.has(id)) batch.refund(id, REVERSAL, accounts.journal.nowMs);
  if (batch.get(id) !== record) batch.correct(id, record);
}

function differs(record: RewardRecord | undefined, text: string): boolean {
  return record !== undefined && encodeRecord(record) !== text;
}

function bookRefund({ batch }: Booking, id: string, text: string): void {
  const after = decodeRecord(id, text);
  const refund = after.refunds.at(-1);
  if (refund === undefined) return;
  const known = batch.get(id);
  batch.refund(id, refund, refund.atMs);
  const before = { ...after, refunds: after.refunds.slice(0, -1) };
  const isRepeat = batch.get(id) === known;
  if (isRepeat || differs(batch.get(id), text)) batch.correct(id, known, [before, after]);
}

// A correction may have overwritten a refund that was booked while it was on its way.
function checkCorrection({ batch }: Booking, id: string, text: string): void {
  if (differs(batch.get(id), text)) batch.correct(id, batch.get(id));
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
  for (const chunk of chunksOf(rows)) {
    await journal.trx.replaceInto("ledger_counters").values(chunk).execute();
  }
}

/** Books entries that go on from the campaign's position. */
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
 * Books entries that are off the chain: a deposed master's, or those of a Redis that was rolled back
 * and went on. It passes over what SQL has, and leaves to reconciliation what `from` cannot pay.
 */
export async function bookStrays(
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
      const [known, record] = [batch.get(id), decodeRecord(id, text)];
      const refund = record.refunds.at(-1);
      if (kind === "grants" && !isAnswered(known) && record.rewardAmount <= available()) {
        batch.add(id, record, { from, creditAfterMs });
        if (reversed.has(id)) batch.refund(id, REVERSAL, journal.nowMs);
      }
      // A tombstone now would shut out a grant that could not be paid from here.
      const isRefundable = known !== undefined || record.verdict === "voided";
      if (kind === "refund" && refund && isRefundable) batch.refund(id, refund, refund.atMs);
      if (batch.get(id) !== known) batch.correct(id, known);
    }
  }
  await batch.save();
  await bookForfeits(accounts, batch.usersWithRefundedDraws);
}
