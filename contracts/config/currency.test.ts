import { expect, it } from "vitest";
import { CURRENCIES, decimalsOf } from "../currencies.ts";
import { configSchema } from "./config.ts";
import { currencyCode } from "./currency.ts";

const refusalOf = (code) => currencyCode.safeParse(code).error?.issues[0].message;

it("has ISO's minor units, also where Intl shows another number of decimals", () => {
  const iso = { JPY: 0, UYI: 0, USD: 2, HUF: 2, IDR: 2, IRR: 2, MGA: 2, IQD: 3, KWD: 3, CLF: 4 };
  expect(Object.keys(iso).map(decimalsOf)).toEqual(Object.values(iso));
  expect(CURRENCIES).toHaveLength(165);
  expect(CURRENCIES.filter(refusalOf)).toEqual([]);
});

it.each([
  ["YEN", "JPY"],
  ["jpy", "JPY"],
  ["JYP", "JPY"],
  ["￥", "JPY"],
  ["RMB", "CNY"],
  ["UDS", "USD"],
  ["USS", "USD"],
  ["Euro", "EUR"],
  ["GPB", "GBP"],
  ["NTD", "TWD"],
])("refuses %s, and suggests %s", (written, likely) => {
  expect(refusalOf(written)).toContain(`did you mean "${likely}"?`);
});

it.each(["XXX", "XAU", "DEM", "BTC", "", 392])("refuses %j", (written) => {
  expect(refusalOf(written)).toContain("ISO 4217");
});

it("refuses a wrong code wherever the config names a currency, with the upgrade step", () => {
  const source = { side: "platform", format: "csv", files: "*.csv" };
  const { error } = configSchema.safeParse({
    campaigns: { sale: { currency: "YEN", budget: 1 } },
    reconcile: {
      currency: "YEN",
      sources: {
        a: { ...source, currency: "YEN" },
        b: { ...source, defaults: { currency: "yen" } },
      },
    },
  });
  const refused = error.issues.filter(({ message }) =>
    message.includes('run "surgegate ledger correct-currency YEN JPY"'),
  );
  expect(refused.map(({ path }) => path.join(".")).sort()).toEqual([
    "campaigns.sale.currency",
    "reconcile.currency",
    "reconcile.sources.a.currency",
    "reconcile.sources.b.defaults.currency",
  ]);
});
