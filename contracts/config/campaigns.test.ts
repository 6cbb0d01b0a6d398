import { expect, it } from "vitest";
import { campaignSchema } from "./campaigns.ts";
import { redisSchema } from "./stores.ts";

const parse = (more) =>
  campaignSchema.safeParse({ currency: "JPY", budget: "10_000_000", ...more });

it.each([
  "2026-12-04 09:00",
  "2026/12/4 9:00",
  "2026-12-04T09:00:00",
  "2026-12-04T00:00Z",
  "2026-12-04T00:00:00.000Z",
  "2026-12-03 19:00 -05:00",
])("reads %s as nine in the morning in Tokyo", (startsAt) => {
  expect(parse({ timeZone: "Asia/Tokyo", startsAt }).data?.startsAtMs).toBe(Date.UTC(2026, 11, 4));
});

const newYork = { timeZone: "America/New_York" };

it.each([
  [{ startsAt: "2026-12-04 09:00" }, "startsAt", "give the campaign a timeZone"],
  [{ ...newYork, endsAt: "2026-12-13" }, "endsAt", "a date and a time"],
  [{ ...newYork, endsAt: "2026-02-30 09:00" }, "endsAt", "no such time"],
  [{ ...newYork, endsAt: "2026-03-08 02:30" }, "endsAt", "skip this time"],
  [{ ...newYork, endsAt: "2026-11-01 01:30" }, "endsAt", "comes twice"],
  [{ startsAt: "2026-12-04 09:00Z", endsAt: "2026-12-04 09:00Z" }, "endsAt", "after startsAt"],
  [{ timeZone: "Tokyo" }, "timeZone", "Asia/Tokyo"],
  [{ dailyBudget: 5 }, "timeZone", "needs a timeZone"],
  [{ cashback: 0.2 }, "cashback", "with its sign"],
  [{ cashback: "200%" }, "cashback", "100%"],
  [{ cashback: "20%", fixedReward: 500 }, "fixedReward", "remove one of the two"],
  [{ fixedReward: 0 }, "fixedReward", "more than 0"],
  [{ fixedReward: 4.99 }, "fixedReward", "whole number"],
  [{ cashbackByTier: { premium: 30 } }, "cashbackByTier", "with its sign"],
  [{ cashbackByTier: { premium: "130%" } }, "cashbackByTier", "100%"],
  [{ methods: ["wallet"] }, "methods", "{ include: [...] }"],
  [{ methods: { include: "wallet" } }, "methods", "a list of payment methods"],
  [{ methods: { include: [] } }, "methods", "no purchase would earn"],
  [{ methods: { include: ["a", "b"], exclude: ["b"] } }, "methods", "b is under include too"],
  [{ budget: 10.5 }, "budget", "whole number"],
  [{ merchants: { include: [123] } }, "merchants", "in quotes"],
  [{ lottery: { oneIn: 40, max: 1, forfeitOnReturn: false } }, "lottery", "or add drawsPerUser"],
])("refuses %j", (more, key, message) => {
  const [issue] = parse(more).error.issues;
  expect([issue.path[0], issue.message]).toEqual([key, expect.stringContaining(message)]);
});

it("lets Redis run ahead by 1% of the budget, and by at least two of the largest reward", () => {
  expect(parse({}).data.maxUnbooked).toBe(100_000);
  expect(parse({ lottery: { oneIn: 40, max: 80_000 } }).data.maxUnbooked).toBe(160_000);
  expect(parse({ fixedReward: 70_000 }).data.maxUnbooked).toBe(140_000);
});

it("requires either a Redis URL or Sentinels", () => {
  const sentinels = ["10.0.0.5:26379"];
  const ways = [
    {},
    { sentinels },
    { url: "redis://a", sentinels, name: "m" },
    { sentinels, name: "m" },
  ];
  expect(ways.map((way) => redisSchema.safeParse(way).success)).toEqual([
    false,
    false,
    false,
    true,
  ]);
});

it("holds a reward for 30 days, unless told otherwise", () => {
  const holds = [{}, { creditAfter: "0s" }].map((more) => parse(more).data.creditAfterMs);
  expect(holds).toEqual([30 * 86_400_000, 0]);
});
