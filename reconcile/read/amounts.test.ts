import * as fc from "fast-check";
import { expect, it } from "vitest";
import { inMajorUnits, showMoney } from "../../contracts/money.ts";
import { parseAmount } from "./amounts.ts";

it.each([
  ["¥1,200", "JPY", 1200],
  ["￥１，２００", "JPY", 1200],
  ["\\1,200", "JPY", 1200],
  [" 1200 円 ", "JPY", 1200],
  ["1 200", "JPY", 1200],
  ["1200.00", "JPY", 1200],
  ["1.200.000", "JPY", 1_200_000],
  ["▲1,200", "JPY", -1200],
  ["(¥1,200)", "JPY", -1200],
  ["¥-1,200", "JPY", -1200],
  ["1200-", "JPY", -1200],
  ["−0", "JPY", 0],
  ["+000000000000000012.5", "USD", 1250],
  ["$1,200", "USD", 120_000],
  [".5", "USD", 50],
  ["1.234,56 €", "EUR", 123_456],
  ["12,5", "EUR", 1250],
  ["CHF 1'234.50", "CHF", 123_450],
  ["1.234", "KWD", 1234],
])("reads %s in %s as %i", (text, currency, amount) => {
  expect(parseAmount(text, { currency })).toBe(amount);
});

it.each([
  ["100.5", "JPY", "splits the smallest unit"],
  ["1.005", "USD", "ambiguous"],
  ["1.000", "JPY", "ambiguous"],
  ["1,234", "KWD", "ambiguous"],
  ["$12", "JPY", "not an amount of JPY"],
  ["1.2E+3", "JPY", "may be rounded"],
  ["0x10", "JPY", "not an amount"],
  ["12,34,5", "JPY", "not an amount"],
  ["--5", "JPY", "not an amount"],
  ["-", "JPY", "not an amount"],
  ["1000000000000", "JPY", "over 12 digits"],
])("refuses %s in %s", (text, currency, cause) => {
  expect(() => parseAmount(text, { currency })).toThrow(cause);
});

it("lets decimalMark settle what 1.200 means", () => {
  expect(parseAmount("1.200", { currency: "EUR", decimalMark: "," })).toBe(120_000);
  expect(parseAmount("1.200", { currency: "EUR", decimalMark: "." })).toBe(120);
});

it("reads back every amount that it shows", async () => {
  const amounts = fc.integer({ min: -999_999_999_999, max: 999_999_999_999 });
  const property = fc.property(
    amounts,
    fc.constantFrom("JPY", "USD", "KWD"),
    (amount, currency) => {
      expect(parseAmount(showMoney(amount, currency), { currency })).toBe(amount);
      expect(parseAmount(inMajorUnits(amount, currency), { currency })).toBe(amount);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 300 });
});
