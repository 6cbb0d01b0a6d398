import * as fc from "fast-check";
import { expect, it } from "vitest";
import { forfeitsAmong, owedFor } from "./forfeit.ts";
import { netOf, withRefund } from "./refund.ts";

/** A purchase under 20% cashback, made while nothing was owed. */
function drawn(wins, amount, refunded, index) {
  const cashback = Math.floor(amount / 5);
  const record = {
    verdict: "granted",
    rewardAmount: wins ? amount : cashback,
    draw: wins ? "won" : "lost",
    purchase: { transactionSn: String(index), userId: "u", amount },
    stake: amount,
    cashback,
    repaid: 0,
    decidedAtMs: index,
    counters: [],
    refunds: [],
  };
  return refunded > 0 ? withRefund(record, { refundId: "r", amount: refunded }, 0) : record;
}

function settled(records) {
  const wins = forfeitsAmong(records);
  return records.map((one) => wins.find((win) => win.decidedAtMs === one.decidedAtMs) ?? one);
}

// W won and L lost ¥1,000. Lower case was returned, and h is a loser of which half was.
it.each([
  ["lllW", [200]],
  ["llLW", [200]],
  ["hW", [500]],
  ["LLW", [1000]],
  ["Wlll", [1000]],
  ["lWL", [1000]],
  ["lWl", [200]],
  ["lWW", [1000, 200]],
  ["wW", [1000]],
])("leaves the wins of %s at %j", (history, expected) => {
  const refunded = { l: 1000, w: 1000, h: 500 };
  const records = history.split("").map((c, i) => drawn("wW".includes(c), 1000, refunded[c], i));
  const wins = settled(records).filter((_, i) => history[i] === "W");
  expect(wins.map(netOf)).toEqual(expected);
});

it("never raises a reward, forfeits more than is owed, or takes more on a second look", async () => {
  const purchase = fc.tuple(fc.boolean(), fc.integer({ min: 1, max: 999 }), fc.nat(1200));
  const property = fc.property(fc.array(purchase, { maxLength: 8 }), (purchases) => {
    const before = purchases.map((fields, i) => drawn(...fields, i));
    const after = settled(before);
    const again = settled(after);
    for (const [i, record] of after.entries()) {
      expect(netOf(record)).toBeLessThanOrEqual(netOf(before[i]));
      expect(netOf(record)).toBeGreaterThanOrEqual(0);
      // Each win rounds once.
      expect(netOf(record) - netOf(again[i])).toBeLessThanOrEqual(purchases.length);
    }
    const owed = after.reduce((sum, record) => sum + owedFor(record), 0);
    expect(owed).toBeGreaterThanOrEqual(0);
  });
  await fc.assert(property, { seed: 9, numRuns: 300 });
});
