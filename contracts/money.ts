// How money is written for people. An amount is an integer of its currency's minor unit, so it
// means nothing without that currency: 1000 is JPY 1,000, but USD 10.00.
import { decimalsOf } from "./currencies.ts";

/** 1250 cents are `12.50`. */
export function inMajorUnits(amount: number, currency: string): string {
  const decimals = decimalsOf(currency);
  if (decimals === 0) return String(amount);
  const digits = String(Math.abs(amount)).padStart(decimals + 1, "0");
  return `${amount < 0 ? "-" : ""}${digits.slice(0, -decimals)}.${digits.slice(-decimals)}`;
}

/** For messages, reports and commands: `JPY 1,200`. */
export function showMoney(amount: number, currency: string): string {
  const [whole = "", ...fraction] = inMajorUnits(amount, currency).split(".");
  return `${currency} ${[whole.replace(/\B(?=(\d{3})+$)/g, ","), ...fraction].join(".")}`;
}

/** Sums in several currencies, which are never added to each other: `JPY 1,200, USD 10.00`. */
export function showSums(byCurrency: Record<string, number>): string {
  const shown = Object.entries(byCurrency).map(([currency, sum]) => showMoney(sum, currency));
  return shown.join(", ") || "0";
}

/** For the console, where space is short: `¥1,200`, or rounded to three digits, `¥1.2K`. */
export function showMoneyWithSymbol(
  amount: number,
  currency: string,
  precision: "exact" | "rounded" = "exact",
): string {
  // A case may quote a file whose currency is no currency code, and Intl would throw on it.
  if (!/^[a-z]{3}$/i.test(currency)) return showMoney(amount, currency);
  const decimals = decimalsOf(currency);
  const digits: Intl.NumberFormatOptions =
    precision === "exact"
      ? { minimumFractionDigits: decimals, maximumFractionDigits: decimals }
      : { notation: "compact", maximumSignificantDigits: 3 };
  // Intl takes the amount as text, so that no division rounds it.
  const major = inMajorUnits(Math.round(amount), currency) as `${number}`;
  return new Intl.NumberFormat("en", { style: "currency", currency, ...digits }).format(major);
}
