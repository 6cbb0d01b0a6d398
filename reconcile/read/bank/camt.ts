// ISO 20022 camt.052, 053 and 054, in any version.
import { showMoney } from "../../../contracts/money.ts";
import { addDays, earliest, latest } from "../../days.ts";
import { addTo, sumOf } from "../../money.ts";
import { parseAmount } from "../amounts.ts";
import { atLine, ReadError } from "../read-error.ts";
import { addStatement, type BankFile, countMovement, emptyBankFile } from "./bank-file.ts";
import { type Entry, readEntry } from "./camt-entry.ts";
import { balancesOf, dayOfBalance, lastWholeDay, paginationOf } from "./camt-period.ts";
import { dayOf, signedMoneyOf } from "./camt-values.ts";
import type { Element } from "./element.ts";
import { parseDocuments } from "./xml.ts";

const MESSAGES: Record<string, { format: string; block: string }> = {
  BkToCstmrAcctRpt: { format: "camt.052", block: "Rpt" },
  BkToCstmrStmt: { format: "camt.053", block: "Stmt" },
  BkToCstmrDbtCdtNtfctn: { format: "camt.054", block: "Ntfctn" },
};

export function looksLikeXml(bytes: Buffer): boolean {
  return bytes.toString("utf8", 0, 256).trimStart().startsWith("<");
}

const ACCOUNT_IDS = ["IBAN", "Othr/Id", "BBAN", "UPIC", "PrtryAcct/Id"].map(
  (it) => `Acct/Id/${it}`,
);

/** In version 01, a message's name ends with its version. */
function kindOf({ name }: Element): { format: string; block: string } | undefined {
  const unversioned = name.replace(/V01$/, "");
  return Object.hasOwn(MESSAGES, unversioned) ? MESSAGES[unversioned] : undefined;
}

/** Messages may sit inside a bank's own envelope. */
function messagesIn(element: Element): Element[] {
  return kindOf(element) ? [element] : element.children.flatMap(messagesIn);
}

function checkSummary(block: Element, entries: Entry[], isPage: boolean): ReadError[] {
  const groups = {
    TtlNtries: entries,
    TtlCdtNtries: entries.filter((entry) => entry.isCredit),
    TtlDbtNtries: entries.filter((entry) => !entry.isCredit),
  };
  const currency = entries[0]?.currency ?? block.text("Acct/Ccy") ?? "XXX";
  return Object.entries(groups).flatMap(([name, all]) => {
    const summary = block.first(`TxsSummry/${name}`);
    if (summary === undefined) return [];
    // Banks differ on whether pending entries count.
    const readings = [all, all.filter((entry) => entry.isBooked)];
    const counts = readings.map((group) => group.length);
    const sums = readings.map((group) => sumOf(group.map((entry) => Math.abs(entry.amount))));
    // A sum may also be signed, which makes that of the debits negative and that of all the net.
    sums.push(...readings.map((group) => sumOf(group.map((entry) => entry.amount))));
    const count = summary.text("NbOfNtries");
    const sum = summary.first("Sum");
    // A page may carry the summary of its whole statement.
    if (isPage && !(Number(count) <= all.length)) return [];
    const causes: string[] = [];
    if (count !== undefined && !counts.includes(Number(count))) {
      causes.push(`the summary's ${name} counts ${count} entries, but there are ${all.length}`);
    }
    const style = { currency, decimalMark: "." };
    if (
      sum !== undefined &&
      !sums.includes(atLine(sum.line, () => parseAmount(sum.value, style)))
    ) {
      const found = showMoney(sums[0] ?? 0, currency);
      causes.push(`the summary's ${name} sums to ${sum.value}, but the entries give ${found}`);
    }
    return causes.map((cause) => new ReadError(cause, summary.line));
  });
}

function addEntries(file: BankFile, entries: Entry[]): void {
  file.records += entries.length;
  for (const entry of entries) {
    if (entry.isBooked) countMovement(file, entry.currency, entry.amount);
    for (const failure of entry.failures) file.failures.push(failure);
    for (const line of entry.lines) {
      file.lines.push(line);
      if (line.fee && line.status === "completed") addTo(file.fees, line.currency, line.fee);
    }
  }
}

function readBlock(
  file: Required<BankFile>,
  message: Element,
  block: Element,
  timeZone: string,
): void {
  const account = block.text(...ACCOUNT_IDS) ?? "";
  const createdOn = dayOf(block.first("CreDtTm") ?? message.first("GrpHdr/CreDtTm"), timeZone);
  const messageId = file.format === "camt.054" ? message.text("GrpHdr/MsgId") : undefined;
  const context = { account, timeZone, day: createdOn, message: messageId };
  const entries = block.all("Ntry").map((entry) => readEntry(entry, context));
  const booked = entries.filter((entry) => entry.isBooked);
  const bookingDays = [...new Set(booked.map((entry) => entry.day))];
  const page = paginationOf(message, block, account, latest(bookingDays) ?? createdOn);
  addEntries(file, entries);
  file.failures.push(...checkSummary(block, entries, page !== undefined));

  const balances = balancesOf(block, page);
  const { opening, closing } = balances;
  const days = [...bookingDays, dayOfBalance(closing, timeZone)].filter((it) => it !== undefined);
  for (const day of days) file.days.push(day);
  const firstDay = earliest(days);
  const lastDay = latest(days);
  if (firstDay === undefined || lastDay === undefined) return;

  const wholeThrough =
    file.format === "camt.053"
      ? lastDay
      : (lastWholeDay(block, balances, createdOn, timeZone) ?? addDays(lastDay, -1));
  const wholeDays = days.filter((day) => day <= wholeThrough);
  // A bank sends its notices as it books, so a day's notice shows that the days before it are over.
  if (file.format === "camt.054" && wholeThrough < firstDay) wholeDays.push(addDays(firstDay, -1));
  if (page === undefined) file.wholeDays.push(...wholeDays);
  else file.pages.push({ ...page, days: wholeDays });

  // A first page may have only its opening balance, and a last page only its closing one.
  const known = page === undefined ? opening && closing : (closing ?? opening);
  if (known === undefined) return;
  const { amount, currency } = signedMoneyOf(known);
  const moved = sumOf(booked.filter((it) => it.currency === currency).map((it) => it.amount));
  const statement = {
    account,
    currency,
    firstDay,
    lastDay,
    opening: opening === undefined ? amount - moved : signedMoneyOf(opening).amount,
    closing: closing === undefined ? amount + moved : amount,
    isInterim: page !== undefined || !balances.isFinal || wholeThrough < lastDay,
  };
  addStatement(file, statement, moved, known.line);
}

export function readCamt(bytes: Buffer, timeZone: string): BankFile {
  const messages = parseDocuments(bytes).flatMap(messagesIn);
  const format = messages[0] && kindOf(messages[0])?.format;
  if (format === undefined) throw new ReadError("the XML is not camt.052, 053 or 054", 1);

  const file = { ...emptyBankFile(format), wholeDays: [], pages: [] };
  for (const message of messages) {
    const kind = kindOf(message);
    if (kind?.format !== format) {
      throw new ReadError(`a ${kind?.format} message follows a ${format}`, message.line);
    }
    for (const block of message.all(kind.block)) readBlock(file, message, block, timeZone);
  }
  return file;
}
