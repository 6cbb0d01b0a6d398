// Money is an integer of the currency's minor unit.
import { decimalsOf } from "../contracts/currencies.ts";

/** By currency. */
export type Sums = Record<string, number>;

export function addTo(sums: Sums, currency: string, amount: number): void {
  sums[currency] = (sums[currency] ?? 0) + amount;
}

export function sumOf(amounts: readonly number[]): number {
  return amounts.reduce((sum, amount) => sum + amount, 0);
}

export function sumsOf(items: readonly { currency: string; amount: number }[]): Sums {
  const sums: Sums = {};
  for (const { currency, amount } of items) addTo(sums, currency, amount);
  return sums;
}

/** 1250 cents are `12.50`. */
export function inMajorUnits(amount: number, currency: string): string {
  const decimals = decimalsOf(currency);
  if (decimals === 0) return String(amount);
  const digits = String(Math.abs(amount)).padStart(decimals + 1, "0");
  return `${amount < 0 ? "-" : ""}${digits.slice(0, -decimals)}.${digits.slice(-decimals)}`;
}

/** For people: `JPY 1,200`. */
export function showMoney(amount: number, currency: string): string {
  const [whole = "", ...fraction] = inMajorUnits(amount, currency).split(".");
  return `${currency} ${[whole.replace(/\B(?=(\d{3})+$)/g, ","), ...fraction].join(".")}`;
}

export function showSums(sums: Sums): string {
  const shown = Object.entries(sums).map(([currency, amount]) => showMoney(amount, currency));
  return shown.join(", ") || "0";
}
