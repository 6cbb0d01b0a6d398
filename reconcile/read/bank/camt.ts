// ISO 20022 camt.052, 053 and 054, in any version.
import { showMoney } from "../../../contracts/money.ts";
import { earliest, latest } from "../../days.ts";
import { addTo, sumOf } from "../../money.ts";
import { ReadError } from "../read-error.ts";
import { addStatement, type BankFile, countMovement, emptyBankFile } from "./bank-file.ts";
import { dayOf, decimalOf, type Entry, readEntry, signedMoneyOf } from "./camt-entry.ts";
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

/** Messages may sit inside a bank's own envelope. */
function messagesIn(element: Element): Element[] {
  return Object.hasOwn(MESSAGES, element.name) ? [element] : element.children.flatMap(messagesIn);
}

function checkSummary(block: Element, entries: Entry[]): ReadError[] {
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
    const [count, sum] = [summary.text("NbOfNtries"), summary.first("Sum")];
    const causes: string[] = [];
    if (count !== undefined && !counts.includes(Number(count))) {
      causes.push(`the summary's ${name} counts ${count} entries, but there are ${all.length}`);
    }
    if (sum !== undefined && !sums.includes(decimalOf(sum, currency))) {
      const found = showMoney(sums[0] ?? 0, currency);
      causes.push(`the summary's ${name} sums to ${sum.value}, but the entries give ${found}`);
    }
    return causes.map((cause) => new ReadError(cause, summary.line));
  });
}

function balanceOf(block: Element, ...codes: string[]): Element | undefined {
  const balances = block.all("Bal");
  return codes.flatMap((code) => balances.filter((it) => it.text("Tp/CdOrPrtry/Cd") === code))[0];
}

function readBlock(file: BankFile, block: Element, timeZone: string): void {
  const account = block.text("Acct/Id/IBAN", "Acct/Id/Othr/Id") ?? "";
  const created = dayOf(block.first("CreDtTm"), timeZone);
  const entries = block.all("Ntry").map((it) => readEntry(it, { account, timeZone, day: created }));
  const booked = entries.filter((entry) => entry.isBooked);

  file.records += entries.length;
  for (const entry of booked) countMovement(file, entry.currency, entry.amount);
  for (const failure of entries.flatMap((entry) => entry.failures)) file.failures.push(failure);
  for (const line of entries.flatMap((entry) => entry.lines)) {
    file.lines.push(line);
    if (line.fee && line.status === "completed") addTo(file.fees, line.currency, line.fee);
  }
  file.failures.push(...checkSummary(block, entries));

  const [opening, closing] = [balanceOf(block, "OPBD", "PRCD"), balanceOf(block, "CLBD")];
  const closedOn = dayOf(closing?.first("Dt/Dt", "Dt/DtTm"), timeZone);
  const days = [...new Set(booked.map((entry) => entry.day)), closedOn].filter(
    (it) => it !== undefined,
  );
  for (const day of days) file.days.push(day);
  const [firstDay, lastDay] = [earliest(days), latest(days)];
  if (!opening || !closing || firstDay === undefined || lastDay === undefined) return;

  const { amount, currency } = signedMoneyOf(opening);
  const balances = { opening: amount, closing: signedMoneyOf(closing).amount };
  const moved = sumOf(booked.filter((it) => it.currency === currency).map((it) => it.amount));
  addStatement(file, { account, currency, firstDay, lastDay, ...balances }, moved, closing.line);
}

export function readCamt(bytes: Buffer, timeZone: string): BankFile {
  const messages = parseDocuments(bytes).flatMap(messagesIn);
  const format = MESSAGES[messages[0]?.name ?? ""]?.format;
  if (format === undefined) throw new ReadError("the XML is not camt.052, 053 or 054", 1);

  const file = emptyBankFile(format);
  for (const message of messages) {
    const kind = MESSAGES[message.name];
    if (kind?.format !== format) {
      throw new ReadError(`a ${kind?.format} message follows a ${format}`, message.line);
    }
    for (const block of message.all(kind.block)) readBlock(file, block, timeZone);
  }
  return file;
}
