// Reads camt's amounts, directions, flags and dates.
import { type Day, dayAt } from "../../days.ts";
import { parseAmount } from "../amounts.ts";
import { atLine, quoted, ReadError } from "../read-error.ts";
import { parseTimestamp } from "../times/times.ts";
import type { Element } from "./element.ts";

export interface Money {
  amount: number;
  currency: string;
}

/** Undefined if the flag is absent. Some banks write the words YES and NO. */
export function flagOf(element: Element, path: string): boolean | undefined {
  const text = element.text(path);
  return text === undefined ? undefined : /^(true|1|yes)$/i.test(text);
}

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

export function signOf(element: Element, inherited?: number): number {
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
