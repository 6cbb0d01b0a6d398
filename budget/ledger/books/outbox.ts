// Books what Redis decided. SQL's record of a transaction is the one that counts: where Redis's
// differs, the money follows SQL's and Redis is corrected.
import {
  awaitsPurchase,
  decodeRecord,
  encodeRecord,
  type OutboxEntry,
  type RewardRecord,
} from "../../store/index.ts";
import { chunksOf } from "../database/chunks.ts";
import { type CampaignBook, remainingOf } from "./campaign-book.ts";
import { bookForfeits } from "./forfeits.ts";
import { REVERSAL, reversedAmong } from "./reversals.ts";
import { RewardSheet } from "./reward-sheet.ts";

interface Booking {
  book: CampaignBook;
  sheet: RewardSheet;
  creditAfterMs: number;
  /** Transactions whose payment reconciliation has reversed. */
  reversed: Set<string>;
}

async function prepare(
  book: CampaignBook,
  entries: OutboxEntry[],
  creditAfterMs: number,
): Promise<Booking> {
  const ids = entries.flatMap(({ records }) => records.map(([id]) => id));
  const sheet = await RewardSheet.read(book, ids);
  return { book, sheet, creditAfterMs, reversed: await reversedAmong(book.posting.trx, ids) };
}

function isAnswered(record: RewardRecord | undefined): boolean {
  return record !== undefined && !awaitsPurchase(record);
}

function bookGrant(
  { book, sheet, creditAfterMs, reversed }: Booking,
  id: string,
  text: string,
): void {
  const record = decodeRecord(id, text);
  const known = sheet.get(id);
  if (isAnswered(known)) {
    // Somebody was told of this second reward, so its money is not handed out again.
    const more = { transaction_sn: id, detail: { cause: "decided_twice" } };
    book.move("stranded", "remaining", "stranded", record.rewardAmount, more);
    sheet.correct(id, known, [undefined, record]);
    return;
  }
  sheet.add(id, record, { from: "remaining", creditAfterMs, text });
  if (reversed.has(id)) sheet.refund(id, REVERSAL, book.posting.nowMs);
  if (sheet.get(id) !== record) sheet.correct(id, record);
}

function differs(record: RewardRecord | undefined, text: string): boolean {
  return record !== undefined && encodeRecord(record) !== text;
}

function bookRefund({ sheet }: Booking, id: string, text: string): void {
  const after = decodeRecord(id, text);
  const refund = after.refunds.at(-1);
  if (refund === undefined) return;
  const known = sheet.get(id);
  sheet.refund(id, refund, refund.atMs);
  const before = { ...after, refunds: after.refunds.slice(0, -1) };
  const isRepeat = sheet.get(id) === known;
  if (isRepeat || differs(sheet.get(id), text)) sheet.correct(id, known, [before, after]);
}

// A correction may have overwritten a refund that was booked while it was on its way.
function checkCorrection({ sheet }: Booking, id: string, text: string): void {
  if (differs(sheet.get(id), text)) sheet.correct(id, sheet.get(id));
}

async function copyCounters({ posting, row }: CampaignBook, entries: OutboxEntry[]): Promise<void> {
  const latest = new Map(entries.flatMap((entry) => entry.counters));
  const rows = [...latest].map(([name, value]) => ({
    campaign: row.name,
    name,
    value: Number(value),
  }));
  for (const chunk of chunksOf(rows)) {
    await posting.trx.replaceInto("ledger_counters").values(chunk).execute();
  }
}

/** Books entries that go on from the campaign's position. */
export async function bookEntries(
  book: CampaignBook,
  entries: OutboxEntry[],
  creditAfterMs: number,
): Promise<void> {
  const { row, posting } = book;
  const booking = await prepare(book, entries, creditAfterMs);
  for (const entry of entries) {
    for (const [id, text] of entry.records) {
      if (entry.kind === "grants") bookGrant(booking, id, text);
      else if (entry.kind === "refund") bookRefund(booking, id, text);
      else checkCorrection(booking, id, text);
    }
    Object.assign(row, { seq: entry.seq, mark: entry.mark, spent: entry.spent, net: entry.net });
    if (entry.kind === "seal") row.ceiling = entry.spent;
    book.setStatus(entry.paused, entry.closedAt);
  }
  await booking.sheet.save();
  await bookForfeits(book, booking.sheet.usersWithRefundedDraws);
  await copyCounters(book, entries);

  const corrected = entries.findLast((entry) => entry.kind === "correction")?.corrected;
  if (corrected === undefined) return;
  const queued = posting.trx.deleteFrom("ledger_corrections").where("campaign", "=", row.name);
  await queued.where("number", "<=", corrected).execute();
}

/**
 * Books entries that are off the chain: a deposed master's, or those of a Redis that was rolled back
 * and went on. It passes over what SQL has, and leaves to reconciliation what `from` cannot pay.
 */
export async function bookStrays(
  book: CampaignBook,
  entries: OutboxEntry[],
  from: "stranded" | "remaining",
  creditAfterMs: number,
): Promise<void> {
  const { row, posting } = book;
  const { sheet, reversed } = await prepare(book, entries, creditAfterMs);
  const available = (): number =>
    from === "stranded" ? row.stranded : remainingOf(row) - (row.ceiling - row.spent);
  for (const { kind, records } of entries) {
    for (const [id, text] of records) {
      const [known, record] = [sheet.get(id), decodeRecord(id, text)];
      const refund = record.refunds.at(-1);
      if (kind === "grants" && !isAnswered(known) && record.rewardAmount <= available()) {
        sheet.add(id, record, { from, creditAfterMs });
        if (reversed.has(id)) sheet.refund(id, REVERSAL, posting.nowMs);
      }
      // A tombstone now would shut out a grant that could not be paid from here.
      const isRefundable = known !== undefined || record.verdict === "voided";
      if (kind === "refund" && refund && isRefundable) sheet.refund(id, refund, refund.atMs);
      if (sheet.get(id) !== known) sheet.correct(id, known);
    }
  }
  await sheet.save();
  await bookForfeits(book, sheet.usersWithRefundedDraws);
}
