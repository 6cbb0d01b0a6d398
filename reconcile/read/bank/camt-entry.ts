// Reads one `Ntry` of a camt message: a booked sum, and the payments inside it.
import { showMoney } from "../../../contracts/money.ts";
import { type Day, dayAt } from "../../days.ts";
import { sumOf } from "../../money.ts";
import { parseAmount } from "../amounts.ts";
import { atLine, quoted, ReadError } from "../read-error.ts";
import { parseTimestamp } from "../times.ts";
import type { BankLine } from "./bank-file.ts";
import type { Element } from "./element.ts";

export interface Money {
  amount: number;
  currency: string;
}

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
}

const REFERENCES = ["Refs/EndToEndId", "RmtInf/Strd/CdtrRefInf/Ref", "RmtInf/Ustrd"];
const PARTIES = ["Dbtr/Nm", "Dbtr/Pty/Nm", "Cdtr/Nm", "Cdtr/Pty/Nm"].map((it) => `RltdPties/${it}`);

export function decimalOf(element: Element, currency: string): number {
  return atLine(element.line, () => {
    if (!/^\d*\.?\d*$/.test(element.value)) {
      throw new ReadError(`${quoted(element.value)} is not an unsigned decimal amount`);
    }
    return parseAmount(element.value, { currency, decimalMark: "." });
  });
}

function moneyOf(element: Element): Money {
  const currency = element.currency ?? "";
  if (!/^[A-Z]{3}$/.test(currency)) throw new ReadError("the amount has no Ccy", element.line);
  return { amount: decimalOf(element, currency), currency };
}

function signOf(element: Element, inherited?: number): number {
  const indicator = element.text("CdtDbtInd");
  if (indicator === "CRDT" || indicator === "DBIT") return indicator === "CRDT" ? 1 : -1;
  if (indicator === undefined && inherited !== undefined) return inherited;
  throw new ReadError(`the ${element.name} has no CdtDbtInd of CRDT or DBIT`, element.line);
}

/**
 * `CdtDbtInd` gives the real direction even for a reversal, so `RvslInd` must not flip the sign.
 */
export function signedMoneyOf(element: Element): Money {
  const stated = element.first("Amt");
  if (stated === undefined) throw new ReadError(`the ${element.name} has no Amt`, element.line);
  const { amount, currency } = moneyOf(stated);
  return { amount: amount * signOf(element) || 0, currency };
}

/** A plain date is taken as it is. An instant is converted to the day in `timeZone`. */
export function dayOf(element: Element | undefined, timeZone: string): Day | undefined {
  if (element === undefined) return undefined;
  const written = element.value.replace(/^([\d-]{10})(?:Z|[+-][\d:]+)$/, "$1");
  const { day, time, offset } = atLine(element.line, () => parseTimestamp(written));
  return offset === undefined ? day : dayAt(Date.parse(`${day}T${time}${offset}`), timeZone);
}

function chargesOf(element: Element, currency: string): number {
  const records = [...element.all("Chrgs"), ...element.all("Chrgs/Rcrd")].filter(
    (record) => record.first("Amt")?.currency === currency,
  );
  const amounts = records.map((record) => {
    const charge = decimalOf(record.first("Amt") ?? record, currency);
    return charge * -signOf(record, -1);
  });
  const total = element.first("Chrgs/TtlChrgsAndTaxAmt");
  if (amounts.length > 0 || total?.currency !== currency) return sumOf(amounts);
  return decimalOf(total, currency);
}

function textsOf(element: Element | undefined, paths: string[]): string[] {
  const texts = paths.flatMap((path) => element?.all(path) ?? []).map((it) => it.value);
  return texts.filter((text) => text !== "" && text !== "NOTPROVIDED");
}

/** The detail's amount in the entry's currency, if it has one. */
function amountOf(detail: Element, currency: string, sign: number): number | undefined {
  const stated = ["Amt", "AmtDtls/TxAmt/Amt"]
    .flatMap((path) => detail.all(path))
    .find((amount) => amount.currency === currency);
  return stated === undefined ? undefined : decimalOf(stated, currency) * signOf(detail, sign);
}

/** A bank may detail only some of a batch's payments, but never more than it has. */
function undetailedIn(group: Element): number {
  const details = group.all("TxDtls").length;
  return Number(group.text("Btch/NbOfTxs") ?? details) - details;
}

function checkBatch(group: Element): ReadError[] {
  if (undetailedIn(group) >= 0) return [];
  const [stated, found] = [group.text("Btch/NbOfTxs"), group.all("TxDtls").length];
  const cause = `the details disagree: the batch counts ${stated}, but has ${found}`;
  return [new ReadError(cause, group.line)];
}

type Part = Pick<BankLine, "line" | "texts" | "amount" | "fee">;

/**
 * Splits an entry into payments. Returns an error if their amounts less fees do not add up to it.
 */
function partsOf(entry: Element, { amount, currency }: Money): Part[] | ReadError {
  const details = entry.all("NtryDtls/TxDtls");
  const [first] = details;
  const own = textsOf(entry, ["AddtlNtryInf", "AcctSvcrRef", "NtryRef"]);
  const ofBatch = textsOf(entry, ["NtryDtls/Btch/PmtInfId"]);
  const amounts = details.map((detail) => amountOf(detail, currency, signOf(entry)));
  const entryFee = chargesOf(entry, currency);
  const isPartial = entry.all("NtryDtls").some((group) => undetailedIn(group) > 0);

  if (details.length === 0 || isPartial || amounts.includes(undefined)) {
    const ofDetail = textsOf(first, [...REFERENCES, ...PARTIES]);
    const isBatch = isPartial || details.length > 1;
    const texts = isBatch ? [...ofBatch, ...ofDetail] : [...ofDetail, ...ofBatch];
    return [{ line: entry.line, texts: [...texts, ...own], amount }];
  }

  const parts = details.map((detail, index) => ({
    line: detail.line,
    texts: [...textsOf(detail, [...REFERENCES, ...PARTIES]), ...ofBatch, ...own],
    amount: amounts[index] ?? 0,
  }));
  const gross = sumOf(parts.map((part) => part.amount));
  if (gross === amount) return parts;
  const fees = details.map((detail) => chargesOf(detail, currency));
  if (gross - sumOf(fees) === amount) {
    return parts.map((part, index) => ({ ...part, fee: fees[index] ?? 0 }));
  }
  if (gross - entryFee === amount) {
    if (parts.length === 1) return parts.map((part) => ({ ...part, fee: entryFee }));
    // A charge on a whole batch belongs to none of its payments.
    const texts = [`charges ${own[0] ?? ""}`.trim()];
    return [...parts, { line: entry.line, texts, amount: 0, fee: entryFee }];
  }
  const [ofDetails, ofEntry] = [gross, amount].map((it) => showMoney(it, currency));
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
  } as const;
  const parts = partsOf(entry, money);
  const failures = entry.all("NtryDtls").flatMap(checkBatch);
  const whole = { ...money, day, isCredit: signOf(entry) > 0, isBooked };
  if (parts instanceof ReadError) return { ...whole, lines: [], failures: [...failures, parts] };
  return { ...whole, lines: parts.map((part) => ({ ...shared, ...part })), failures };
}
