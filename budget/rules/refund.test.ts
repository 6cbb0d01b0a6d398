import * as fc from "fast-check";
import { expect, it } from "vitest";
import { counterChanges } from "./counters.ts";
import { decodeRecord, encodeRecord } from "./record.ts";
import { netOf, withRefund } from "./refund.ts";

const money = fc.oneof(
  fc.integer({ min: 1, max: 1000 }),
  fc.maxSafeNat().map((n) => n || 1),
);

function grantOf(amount, rewardAmount) {
  const purchase = { transactionSn: "t", userId: "u", amount };
  const lottery = { draw: "lost", stake: Math.min(amount, 500), repaid: 0 };
  return {
    verdict: "granted",
    rewardAmount,
    decidedAtMs: 1,
    purchase,
    counters: [],
    refunds: [],
    ...lottery,
  };
}

const refundAll = (record, refunds) =>
  refunds.reduce((now, refund) => withRefund(now, refund, 2), record);

it("keeps the reward of what is kept, whatever the order and the repeats", async () => {
  const property = fc.property(
    money,
    money,
    fc.array(money, { maxLength: 6 }),
    (amount, reward, parts) => {
      const grant = grantOf(amount, reward);
      const refunds = parts.map((part, index) => ({ refundId: `r${index}`, amount: part }));
      const forwards = refundAll(grant, [...refunds, ...refunds]);
      const backwards = refundAll(grant, refunds.toReversed());

      const kept = parts.reduce((left, part) => left - BigInt(part), BigInt(amount));
      const expected = kept > 0n ? Number((BigInt(reward) * kept) / BigInt(amount)) : 0;
      expect([netOf(forwards), netOf(backwards)]).toEqual([expected, expected]);
      expect(counterChanges([forwards], [backwards])).toEqual([]);
      expect(forwards.refunds.every((refund) => refund.takenBack >= 0)).toBe(true);
      expect(decodeRecord("t", encodeRecord(forwards))).toEqual(forwards);
    },
  );
  await fc.assert(property, { seed: 6, numRuns: 300 });
});

it("reads a record of format 1", () => {
  const text =
    '["granted",900,2,100,1700000000000,"u",1000,1699999999000,{"merchantId":"m","stake":1000,' +
    '"counters":["2023-11|userId|u"],"refunds":[{"refundId":"r","amount":500,"takenBack":450,"atMs":5}]}]';
  const record = decodeRecord("t", text);
  expect(record).toMatchObject({
    rewardAmount: 900,
    draw: "won",
    repaid: 100,
    purchase: { amount: 1000 },
  });
  expect(encodeRecord(record)).toBe(text);
});
