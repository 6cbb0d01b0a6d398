import { expect, it } from "vitest";
import { campaignSchema } from "../../contracts/config/campaigns.ts";
import { oldestLiveCounter } from "./counters.ts";
import { wins } from "./lottery.ts";
import { allowedRewards, evaluatePurchase } from "./evaluate.ts";

const rules = (more) => campaignSchema.parse({ currency: "JPY", budget: 1e9, ...more });
const purchase = (amount) => ({ transactionSn: "t", userId: "u", amount });

it.each([
  ["29%", 100, 29],
  ["0.07%", 10_000, 7],
  ["1.15%", 2000, 23],
  ["20%", 4, 0],
  ["100%", Number.MAX_SAFE_INTEGER, Number.MAX_SAFE_INTEGER],
])("gives %s of %d as %d, with no floating-point slip", (cashback, amount, expected) => {
  expect(allowedRewards(rules({ cashback }), purchase(amount), 1).cashback).toBe(expected);
});

it("allows a win the cashback above the lottery's limit, and the lesser prize that 0.1.0 paid", () => {
  const withLottery = rules({ cashback: "20%", lottery: { oneIn: 40, max: 100_000 } });
  expect(allowedRewards(withLottery, purchase(800_000), 1)).toEqual({
    cashback: 160_000,
    prize: 160_000,
    mayBeTrimmed: true,
  });
});

it("counts a month by the campaign's zone, and keeps its counter while a purchase can reach it", () => {
  const monthly = rules({ timeZone: "Asia/Tokyo", maxPerUserPerMonth: 5 });
  const counterAt = (time) => evaluatePurchase(monthly, purchase(1), Date.parse(time)).limits[1][0];
  const january = counterAt("2026-01-31T14:59:59Z");
  expect([january, counterAt("2026-01-31T15:00:00Z")]).toEqual([
    "2026-01|userId|u",
    "2026-02|userId|u",
  ]);

  const isLiveAt = (time) => january > oldestLiveCounter(Date.parse(time));
  expect(["2026-01-20", "2026-02-08T12:00Z", "2026-02-10"].map(isLiveAt)).toEqual([
    true,
    true,
    false,
  ]);
});

it("draws at the stated odds, and differently under another key", () => {
  const ids = Array.from({ length: 8000 }, (_, n) => `t${n}`);
  const winners = (key) => ids.filter((id) => wins(key, "giveaway", id, 40));
  const [ours, others] = [winners("one key"), new Set(winners("another key"))];
  expect(ours.length).toBeGreaterThan(160);
  expect(ours.length).toBeLessThan(240);
  expect(ours.filter((id) => others.has(id)).length).toBeLessThan(15);
});
