import { expect, it } from "vitest";
import { money, parseMoney } from "./money.ts";

it.each([
  [10_000_000_000, "JPY", "¥10,000,000,000"],
  [-1250, "USD", "-$12.50"],
  [Number.MAX_SAFE_INTEGER, "USD", "$90,071,992,547,409.91"],
  [1250, "KWD", "KWD 1.250"],
  [1250, "IDR", "IDR 12.50"],
])("shows %i %s as %s", (amount, currency, shown) => {
  expect(money(amount, currency).replace(/\s/, " ")).toBe(shown);
});

it.each([
  [" 1,200 ", "JPY", 1200],
  ["１，２００", "JPY", 1200],
  ["19.9", "USD", 1990],
  ["1.15", "USD", 115],
  ["-0.05", "USD", -5],
  ["12", "KWD", 12_000],
])("reads %j in %s as %i minor units", (text, currency, amount) => {
  expect(parseMoney(text, currency)).toBe(amount);
});

it.each([
  ["12,50", "USD"],
  ["1.200", "USD"],
  ["1.200", "JPY"],
  ["1,200", "KWD"],
  ["1e3", "JPY"],
  ["9007199254740993", "JPY"],
  ["", "JPY"],
])("refuses %j in %s, and shows how to write it", (text, currency) => {
  expect(() => parseMoney(text, currency)).toThrow(`in ${currency} like 1200`);
});
