// Writes a spreadsheet's number as the text that a CSV export would have, without losing digits.
import { isDateFormat } from "numfmt";

const DAY_MS = 86_400_000;
/** Spreadsheets keep this many digits of a number. */
const EXACT_DIGITS = 15;

export interface NumberStyle {
  isDate: boolean;
  showsTime: boolean;
  /** The width to which a format such as 000000 pads a whole number. */
  width: number;
}

export interface NumberOptions {
  /** The instant of day number 0, which depends on whether the workbook counts from 1904. */
  epochMs: number;
  decimalMark: string;
}

const isBetween = (id: number, first: number, last: number): boolean => id >= first && id <= last;

/** A workbook gives the codes of its own formats, and only the numbers of the standard ones. */
export function numberStyle(formatId: number, code: string | undefined): NumberStyle {
  if (code !== undefined) {
    const isDate = isDateFormat(code);
    const showsTime = /h/i.test(code.replace(/"[^"]*"|\[[^\]]*\]|\\./g, ""));
    return { isDate, showsTime, width: /^0{2,128}$/.test(code) ? code.length : 0 };
  }
  const showsTime =
    isBetween(formatId, 18, 22) || isBetween(formatId, 32, 33) || isBetween(formatId, 45, 47);
  const isEastAsianDate = isBetween(formatId, 27, 36) || isBetween(formatId, 50, 58);
  return {
    isDate: showsTime || isEastAsianDate || isBetween(formatId, 14, 17),
    showsTime,
    width: 0,
  };
}

function dateText(days: number, showsTime: boolean, epochMs: number): string {
  // A fraction of a day is rarely exact in binary, so 10:00:00 may be stored as 09:59:59.9999.
  const iso = new Date(epochMs + Math.round(days * DAY_MS)).toISOString();
  const day = iso.slice(0, 10);
  const time = iso.slice(11, 19);
  if (days < 1) return time;
  return showsTime || time !== "00:00:00" ? `${day} ${time}` : day;
}

/** Whether a long whole number has digits that no spreadsheet or floating-point number leaves. */
function keptItsDigits(stored: string): boolean {
  if (!/^\d+$/.test(stored) || /^0*$/.test(stored.slice(EXACT_DIGITS))) return false;
  const value = Number(stored);
  return Number.isSafeInteger(value) || ![String(value), value.toFixed(0)].includes(stored);
}

export function numberText(
  stored: string,
  style: NumberStyle | undefined,
  { epochMs, decimalMark }: NumberOptions,
): string {
  const value = Number(stored);
  if (stored === "" || !Number.isFinite(value)) return stored;
  if (style?.isDate && value >= 0 && value < 200_000) {
    return dateText(value, style.showsTime, epochMs);
  }
  // A number that may have been rounded gets an exponent, which is refused as an id or an amount.
  if (Math.abs(value) >= 10 ** EXACT_DIGITS) {
    return keptItsDigits(stored) ? stored : value.toExponential().toUpperCase();
  }
  if (Number.isInteger(value)) {
    return String(value).padStart(value < 0 ? 0 : (style?.width ?? 0), "0");
  }
  // 19.99 is stored as 19.989999999999998, and a formula leaves such noise further up.
  const rounded = Number(Number(value.toPrecision(EXACT_DIGITS)).toFixed(9));
  return String(rounded).replace(".", decimalMark);
}
