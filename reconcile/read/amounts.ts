// Parses amounts as people and programs write them. An amount that would need rounding is refused.
import { decimalsOf } from "../../contracts/currencies.ts";
import { quoted, ReadError } from "./read-error.ts";

export interface AmountStyle {
  currency: string;
  /** Decimals in the file's unit: 0 when it counts in minor units. Default: the currency's. */
  decimals?: number;
  decimalMark?: string;
}

/** This limit lets an amount times a rate in millionths fit in 64 bits. */
const MAX_AMOUNT_DIGITS = 12;

// Shift_JIS has the yen sign where ASCII has the backslash.
const YEN_SIGNS = /[¥\\円]/;
const NEGATIVE = /^(?:[-−–▲△](.*)|(.*)-|\((.*)\))$/;
const GROUPED = /^[1-9]\d{0,2}(?:([,.'’ ])\d{3})(?:\1\d{3})*$|^[1-9]\d?(?:,\d\d)+,\d{3}$/;

const symbols = new Map<string, string>();

function symbolOf(currency: string): string {
  const options = { style: "currency", currency, currencyDisplay: "narrowSymbol" } as const;
  const symbol =
    symbols.get(currency) ??
    new Intl.NumberFormat("en", options).formatToParts(0).find((it) => it.type === "currency")
      ?.value ??
    currency;
  symbols.set(currency, symbol);
  return symbol;
}

function withoutCurrency(text: string, currency: string): string {
  const bare = text.toUpperCase().replace(currency, "").replace(symbolOf(currency), "");
  return (currency === "JPY" ? bare.replace(YEN_SIGNS, "") : bare).trim();
}

/** The digits before and after the decimal mark, with any grouping still in the first. */
function splitAtMark(number: string, written: string, style: AmountStyle): [string, string] {
  const [, whole = "", mark, fraction = ""] = /^(.*)([.,])(\d*)$/.exec(number) ?? [];
  if (mark === undefined || whole.includes(mark)) return [number, ""];
  if (style.decimalMark !== undefined) {
    return mark === style.decimalMark ? [whole, fraction] : [number, ""];
  }
  if (!GROUPED.test(number)) return [whole, fraction];
  if (mark === "," && decimalsOf(style.currency) !== 3) return [number, ""];
  if (mark === "." && decimalsOf(style.currency) === 3) return [whole, fraction];
  throw new ReadError(
    `the amount ${quoted(written)} is ambiguous: "${mark}" may mark decimals or thousands; ` +
      "set the source's decimalMark",
  );
}

/**
 * The minor units that a text stands for.
 *
 * @example parseAmount("▲￥１,２００", { currency: "JPY" }) // -1200
 */
export function parseAmount(written: string, style: AmountStyle): number {
  const { currency, decimals = decimalsOf(currency) } = style;
  const signed = withoutCurrency(written.normalize("NFKC"), currency);
  const negative = NEGATIVE.exec(signed);
  const number = (negative?.slice(1).join("") ?? signed.replace(/^\+/, "")).trim();

  if (/^[\d.,]+E[+-]?\d+$/.test(number)) {
    throw new ReadError(`the amount ${quoted(written)} has an exponent, so it may be rounded`);
  }

  const [whole, fraction] = splitAtMark(number, written, style);
  if (!/\d/.test(number) || !(/^\d*$/.test(whole) || GROUPED.test(whole))) {
    throw new ReadError(`${quoted(written)} is not an amount of ${currency}`);
  }
  if (/[1-9]/.test(fraction.slice(decimals))) {
    throw new ReadError(`the amount ${quoted(written)} splits the smallest unit of ${currency}`);
  }
  const units = Number(
    whole.replace(/\D/g, "") + fraction.slice(0, decimals).padEnd(decimals, "0"),
  );
  if (units >= 10 ** MAX_AMOUNT_DIGITS) {
    throw new ReadError(`the amount ${quoted(written)} has over ${MAX_AMOUNT_DIGITS} digits`);
  }
  return negative !== null && units !== 0 ? -units : units;
}
