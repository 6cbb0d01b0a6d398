// Works out how much of an account's history one block of a camt message holds: its page, the
// balances around its entries, and the last day that it reports whole.
import { addDays, type Day } from "../../days.ts";
import { atLine } from "../read-error.ts";
import type { Page } from "../rows.ts";
import { parseTimestamp } from "../times/times.ts";
import { dayOf, flagOf } from "./camt-values.ts";
import type { Element } from "./element.ts";

export type Pagination = Omit<Page, "days">;

export interface Balances {
  opening?: Element;
  closing?: Element;
  /** The closing balance is that of a whole day. */
  isFinal: boolean;
}

/**
 * Undefined for a block that is not split. Banks differ on which ids the pages of a statement share,
 * so each id is a key, and so is the account's day.
 */
export function paginationOf(
  message: Element,
  block: Element,
  account: string,
  day: Day | undefined,
): Pagination | undefined {
  const page =
    block.first("StmtPgntn", "RptPgntn", "NtfctnPgntn") ?? message.first("GrpHdr/MsgPgntn");
  if (page === undefined) return undefined;
  const number = Number(page.text("PgNb")) || 1;
  const isLast = flagOf(page, "LastPgInd") ?? true;
  if (number === 1 && isLast) return undefined;
  const ids = [
    ["message", message.text("GrpHdr/MsgId")],
    [`${account} id`, block.text("Id")],
    [`${account} number`, block.text("ElctrncSeqNb")],
    [`${account} day`, day],
  ];
  const keys = ids.filter(([, id]) => id).map((parts) => `${message.name} ${parts.join(" ")}`);
  return { keys, number, isLast };
}

export function dayOfBalance(balance: Element | undefined, timeZone: string): Day | undefined {
  return dayOf(balance?.first("Dt/Dt", "Dt/DtTm"), timeZone);
}

/** The booked balances before and after a block's entries. */
export function balancesOf(block: Element, page: Pagination | undefined): Balances {
  const withCode = (code: string): Element[] =>
    block.all("Bal").filter((it) => it.text("Tp/CdOrPrtry/Cd", "Tp/Cd") === code);
  const timeOf = (balance: Element): number => Date.parse(balance.text("Dt") ?? "") || 0;
  const interim = withCode("ITBD").toSorted((a, b) => timeOf(a) - timeOf(b));
  const [opened] = [...withCode("OPBD"), ...withCode("PRCD")];
  const [closed] = withCode("CLBD");

  // A page's entries lie between interim balances, even if it repeats those of the whole statement.
  const isLaterPage = (page?.number ?? 1) > 1;
  const hasNextPage = page?.isLast === false;
  const closing = closed === undefined || hasNextPage ? (interim.pop() ?? closed) : closed;
  const opensAtInterim = isLaterPage || (opened === undefined && closing !== closed);
  const opening = opensAtInterim ? (interim[0] ?? opened) : opened;
  const isFinal = closed !== undefined && !hasNextPage && closed.text("Tp/SubTp/Cd") !== "INTM";
  return { opening, closing, isFinal };
}

/**
 * The last day that a camt.052 or 054 reports to its end. Such a message is often sent during the
 * day, so only its period, its balance or the time of its creation can show that a day was over.
 */
export function lastWholeDay(
  block: Element,
  { closing, isFinal }: Balances,
  createdOn: Day | undefined,
  timeZone: string,
): Day | undefined {
  const end = block.first("FrToDt/ToDtTm");
  if (end !== undefined) {
    // Booking days are the bank's own, so its clock is taken as it is written.
    const { day, time = "23:59" } = atLine(end.line, () => parseTimestamp(end.value));
    return time >= "23:59" ? day : addDays(day, -1);
  }
  const day = dayOfBalance(closing, timeZone) ?? createdOn;
  return day === undefined || isFinal ? day : addDays(day, -1);
}
