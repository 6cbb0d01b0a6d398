// Reads one `Ntry` of a camt message: a booked sum, and the payments inside it.
import { showMoney } from "../../../contracts/money.ts";
import type { Day } from "../../days.ts";
import { sumOf } from "../../money.ts";
import { ReadError } from "../read-error.ts";
import type { BankLine } from "./bank-file.ts";
import { dayOf, decimalOf, flagOf, type Money, signedMoneyOf, signOf } from "./camt-values.ts";
import type { Element } from "./element.ts";

export interface Entry extends Money {
  day: Day;
  isCredit: boolean;
  isBooked: boolean;
  lines: BankLine[];
  failures: ReadError[];
}

export interface EntryContext {
  account: string;
  timeZone: string;
  /** The day to use for an entry that has no date of its own. */
  day: Day | undefined;
  /** The message's id, if it is a camt.054. */
  message: string | undefined;
}

const REFERENCES = [
  "Refs/EndToEndId",
  "RmtInf/Strd/CdtrRefInf/Ref",
  "RmtInf/Strd/CdtrRefInf/CdtrRef",
  "RmtInf/Ustrd",
];
const PARTIES = ["Dbtr/Nm", "Dbtr/Pty/Nm", "Cdtr/Nm", "Cdtr/Pty/Nm"].map((it) => `RltdPties/${it}`);

/** Where a detail gives its booked amount. */
const BOOKED_AMOUNTS = ["Amt", "AmtDtls/TxAmt/Amt"];
/** Where a detail in another currency may give what it was worth in the account's. */
const CONVERTED_AMOUNTS = ["CntrValAmt", "AnncdPstngAmt", "InstdAmt", "PrtryAmt"].map(
  (name) => `AmtDtls/${name}/Amt`,
);

/** A charge marked as not included was billed apart, and is left out unless `countsExcluded`. */
function chargesOf(element: Element, currency: string, countsExcluded: boolean): number {
  const records = [...element.all("Chrgs"), ...element.all("Chrgs/Rcrd")].filter(
    (record) => record.first("Amt")?.currency === currency,
  );
  const amounts = records
    .filter((record) => countsExcluded || flagOf(record, "ChrgInclInd") !== false)
    .map((record) => decimalOf(record.first("Amt") ?? record, currency) * -signOf(record, -1));
  const total = element.first("Chrgs/TtlChrgsAndTaxAmt");
  if (records.length > 0 || total?.currency !== currency) return sumOf(amounts);
  return decimalOf(total, currency);
}

function textsOf(element: Element | undefined, paths: string[]): string[] {
  const texts = paths.flatMap((path) => element?.all(path) ?? []).map((it) => it.value);
  return texts.filter((text) => text !== "" && text !== "NOTPROVIDED");
}

/** Each detail's amount in the entry's currency. Undefined unless every detail has one. */
function amountsOf(entry: Element, paths: string[], currency: string): number[] | undefined {
  const sign = signOf(entry);
  const amounts = detailsOf(entry).map((detail) => {
    const stated = paths.flatMap((path) => detail.all(path)).find((it) => it.currency === currency);
    return stated && decimalOf(stated, currency) * signOf(detail, sign);
  });
  return amounts.every((amount) => amount !== undefined) ? amounts : undefined;
}

/** In version 01 an entry holds its batch and its details itself, with no `NtryDtls`. */
function groupsOf(entry: Element): Element[] {
  const groups = entry.all("NtryDtls");
  return groups.length > 0 ? groups : [entry];
}

function detailsOf(entry: Element): Element[] {
  return groupsOf(entry).flatMap((group) => group.all("TxDtls"));
}

/** A bank may detail only some of a batch's payments, but never more than it has. */
function missingDetailsIn(group: Element): number {
  const details = group.all("TxDtls").length;
  const counts = group.all("Btch/NbOfTxs").map((count) => Number(count.value));
  return counts.length === 0 ? 0 : sumOf(counts) - details;
}

function checkBatch(group: Element): ReadError[] {
  if (missingDetailsIn(group) >= 0) return [];
  const stated = group.text("Btch/NbOfTxs");
  const found = group.all("TxDtls").length;
  const cause = `the details disagree: the batch counts ${stated}, but has ${found}`;
  return [new ReadError(cause, group.line)];
}

type Part = Pick<BankLine, "line" | "texts" | "amount" | "fee" | "isLump">;

const ownTexts = (entry: Element): string[] =>
  textsOf(entry, ["AddtlNtryInf", "AcctSvcrRef", "NtryRef"]);
const batchTexts = (entry: Element): string[] =>
  textsOf(entry, ["NtryDtls/Btch/PmtInfId", "Btch/PmtInfId"]);

/** An entry that cannot be split goes by a detail's texts only if all of its details share them. */
function wholeEntry(entry: Element, amount: number, isPartial: boolean): Part {
  const details = detailsOf(entry);
  const ofDetails = details.map((it) => textsOf(it, [...REFERENCES, ...PARTIES]));
  const [ofFirst = []] = ofDetails;
  const shared = ofDetails.every((texts) => texts[0] === ofFirst[0]) ? ofFirst : [];
  const isBatch = isPartial || details.length > 1;
  const texts = isBatch ? [...batchTexts(entry), ...shared] : [...shared, ...batchTexts(entry)];
  const isLump = isBatch || textsOf(details[0], REFERENCES).length === 0;
  return { line: entry.line, texts: [...texts, ...ownTexts(entry)], amount, isLump };
}

/** The details with these amounts. Undefined if, less their charges, they are not the entry's sum. */
function splitEntry(entry: Element, amounts: number[], money: Money): Part[] | undefined {
  const details = detailsOf(entry);
  const ofEntry = [...batchTexts(entry), ...ownTexts(entry)];
  const parts = details.map((detail, index) => ({
    line: detail.line,
    texts: [...textsOf(detail, [...REFERENCES, ...PARTIES]), ...ofEntry],
    amount: amounts[index] ?? 0,
    // Some banks give a batch one detail, which only repeats the entry's sum.
    isLump: details.length === 1 && textsOf(detail, REFERENCES).length === 0,
  }));
  const deducted = sumOf(amounts) - money.amount;
  if (deducted === 0) return parts;

  // A bank that marks a charge as not included may have taken it from the entry all the same.
  for (const countsExcluded of [false, true]) {
    const fees = details.map((detail) => chargesOf(detail, money.currency, countsExcluded));
    const withFees = parts.map((part, index) => ({ ...part, fee: fees[index] ?? 0 }));
    if (sumOf(fees) === deducted) return withFees;
    const entryFee = chargesOf(entry, money.currency, countsExcluded);
    if (entryFee !== deducted && entryFee + sumOf(fees) !== deducted) continue;
    if (parts.length === 1) return parts.map((part) => ({ ...part, fee: deducted }));
    // A charge on a whole batch belongs to none of its payments.
    const texts = [`charges ${ownTexts(entry)[0] ?? ""}`.trim()];
    const charge = { line: entry.line, texts, amount: 0, fee: entryFee };
    return [...(entryFee === deducted ? parts : withFees), charge];
  }
  return undefined;
}

/** Splits an entry into payments. Returns an error if their booked amounts contradict it. */
function partsOf(entry: Element, money: Money): Part[] | ReadError {
  const { amount, currency } = money;
  const isPartial = groupsOf(entry).some((group) => missingDetailsIn(group) > 0);
  if (isPartial || detailsOf(entry).length === 0) return [wholeEntry(entry, amount, isPartial)];

  const booked = amountsOf(entry, BOOKED_AMOUNTS, currency);
  const amounts = booked ?? amountsOf(entry, [...BOOKED_AMOUNTS, ...CONVERTED_AMOUNTS], currency);
  const parts = amounts && splitEntry(entry, amounts, money);
  if (parts !== undefined) return parts;
  // Converted amounts are rounded one by one, so they may miss the entry's sum in a sound file.
  if (booked === undefined) return [wholeEntry(entry, amount, false)];
  const [ofDetails, ofEntry] = [sumOf(booked), amount].map((it) => showMoney(it, currency));
  const cause = `the details disagree: they add up to ${ofDetails}, but the entry is ${ofEntry}`;
  return new ReadError(cause, entry.line);
}

export function readEntry(entry: Element, context: EntryContext): Entry {
  const money = signedMoneyOf(entry);
  const status = entry.text("Sts/Cd", "Sts");
  if (status === undefined) throw new ReadError("the entry has no Sts", entry.line);
  const date = entry.first("BookgDt/Dt", "BookgDt/DtTm", "ValDt/Dt", "ValDt/DtTm");
  const day = dayOf(date, context.timeZone) ?? context.day;
  if (day === undefined) throw new ReadError("the entry has no date", entry.line);

  const isBooked = status === "BOOK";
  const shared = {
    account: context.account,
    entry: entry.text("AcctSvcrRef") ?? "",
    currency: money.currency,
    day,
    status: isBooked ? "completed" : "pending",
    booking: `${context.account} ${day} ${money.currency} ${money.amount}`,
    message: context.message ?? entry.text("AddtlInfInd/MsgId"),
  } as const;
  const parts = partsOf(entry, money);
  const failures = groupsOf(entry).flatMap(checkBatch);
  const whole = { ...money, day, isCredit: signOf(entry) > 0, isBooked };
  if (parts instanceof ReadError) return { ...whole, lines: [], failures: [...failures, parts] };
  return { ...whole, lines: parts.map((part) => ({ ...shared, ...part })), failures };
}
