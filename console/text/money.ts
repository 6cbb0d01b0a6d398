// Money arrives as an integer of the minor unit, and is shown and typed in the major one.
import { decimalsOf } from "../../contracts/currencies.ts";
import { showMoneyWithSymbol } from "../../contracts/money.ts";
import { UNKNOWN } from "./format.ts";

export function money(amount: number | null, currency: string): string {
  return amount === null ? UNKNOWN : showMoneyWithSymbol(amount, currency);
}

export function compactMoney(amount: number, currency: string): string {
  return showMoneyWithSymbol(amount, currency, "rounded");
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
  // In a currency with three decimals, "1,200" may mean 1.200 or 1200, so it is refused.
  const isClear = decimals !== 3 || !/^-?\d+,\d{3}$/.test(plain);
  if (isClear && fraction.length <= decimals && Number.isSafeInteger(amount)) return amount;
  const example = (1200).toFixed(decimals);
  throw new Error(`write the amount in ${currency} like ${example}`);
}
