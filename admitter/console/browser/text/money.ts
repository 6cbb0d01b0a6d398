// Money arrives as an integer of the minor unit, and is shown and typed in the major one.
import { decimalsOf } from "../../../../contracts/currencies.ts";
import { UNKNOWN } from "./format.ts";

function show(amount: number, currency: string, options: Intl.NumberFormatOptions): string {
  // As text, so that no division rounds it.
  const major = `${amount}E-${decimalsOf(currency)}` as `${number}`;
  return new Intl.NumberFormat("en", { style: "currency", currency, ...options }).format(major);
}

export function money(amount: number | null, currency: string): string {
  if (amount === null) return UNKNOWN;
  const digits = decimalsOf(currency);
  // A case may quote a file whose currency is no currency at all.
  if (!/^[a-z]{3}$/i.test(currency)) return `${amount} ${currency}`;
  return show(amount, currency, { minimumFractionDigits: digits, maximumFractionDigits: digits });
}

export function roughMoney(amount: number, currency: string): string {
  return show(Math.round(amount), currency, { notation: "compact", maximumSignificantDigits: 3 });
}

export function sums(byCurrency: Record<string, number>): string {
  const shown = Object.entries(byCurrency).map(([currency, sum]) => money(sum, currency));
  return shown.join(", ") || "None";
}

/** Reads "1,200.50". Throws on anything that could mean two things, such as "12,50". */
export function parseMoney(text: string, currency: string): number {
  const decimals = decimalsOf(currency);
  const typed = /^(-?(?:\d+|[1-9]\d{0,2}(?:,\d{3})+))(?:\.(\d+))?$/;
  const plain = text.normalize("NFKC").trim();
  const [, whole, fraction = ""] = typed.exec(plain) ?? [];
  const amount = Number(whole?.replaceAll(",", "") + fraction.padEnd(decimals, "0"));
  // With three decimals, "1,200" may be one and a fifth.
  const isClear = decimals !== 3 || !/^-?\d+,\d{3}$/.test(plain);
  if (isClear && fraction.length <= decimals && Number.isSafeInteger(amount)) return amount;
  const example = (1200).toFixed(decimals);
  throw new Error(`write the amount in ${currency} like ${example}`);
}
