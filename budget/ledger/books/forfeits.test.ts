import * as fc from "fast-check";
import { afterAll, beforeAll, expect, it } from "vitest";
import { owedFor, withForfeit, keptStakeOf, drawnStakeOf } from "../../rules/forfeit.ts";
import { netOf, withRefund } from "../../rules/refund.ts";
import { scratchFolder } from "../../../test/support/fixtures.ts";
import { openBooks } from "./books.ts";
import { bookForfeits } from "./forfeits.ts";
import { RewardBatch } from "./reward-batch.ts";
import { inTransaction } from "./transaction.ts";

const folder = scratchFolder();
let books;
beforeAll(async () => {
  books = await openBooks({ config: { campaigns: {} }, dataDir: folder.path });
});
afterAll(async () => {
  await books.close();
  folder.remove();
});

/** A purchase under 20% cashback, made while nothing was owed. */
function drawn(id, wins, amount = 1000, forfeitOnReturn = true) {
  const cashback = Math.floor(amount / 5);
  return {
    verdict: "granted",
    rewardAmount: wins ? amount : cashback,
    draw: wins ? "won" : "lost",
    drawTerms: { keyId: "", oneIn: 40, forfeitOnReturn },
    purchase: { transactionSn: String(id), userId: "u", amount },
    stake: amount,
    cashback,
    repaid: 0,
    decidedAtMs: id,
    counters: [],
    refunds: [],
  };
}

let campaigns = 0;

/** A campaign of its own, which books as the ledger does and counts the SQL that this takes. */
function openCampaign() {
  const name = `campaign-${++campaigns}`;
  let cost;
  const db = books.db.withPlugin({
    transformQuery: ({ node }) => node,
    transformResult: async ({ result }) => {
      cost.statements++;
      cost.rows += result.rows.length + Number(result.numAffectedRows ?? 0);
      return result;
    },
  });
  async function inBatch(ids, change) {
    cost = { statements: 0, rows: 0 };
    await inTransaction({ db, nowMs: () => 0 }, async (transaction) => {
      const accounts = await transaction.openCampaign(name, "JPY");
      const batch = await RewardBatch.read(accounts, ids);
      change(batch);
      await batch.save();
      await bookForfeits(accounts, batch.usersWithRefundedDraws);
    });
    return cost;
  }
  const idOf = (record) => record.purchase.transactionSn;
  return {
    grant: (records) =>
      inBatch(records.map(idOf), (batch) => {
        for (const it of records) batch.add(idOf(it), it, { from: "remaining", creditAfterMs: 1 });
      }),
    refund: (ids, request = { refundId: "r" }) =>
      inBatch(ids.map(String), (batch) =>
        ids.forEach((id) => batch.refund(String(id), request, 0)),
      ),
    async nets() {
      const rewards = (await Array.fromAsync(books.rewards({ campaign: name }))).flat();
      return rewards.map((it) => it.rewardAmount - it.takenBack);
    },
  };
}

// W won and L lost ¥1,000. Lower case is returned, h is a loser of which half is, and K is a win that
// was drawn under `forfeitOnReturn: false`.
it.each([
  ["lllW", [200]],
  ["llLW", [200]],
  ["hW", [500]],
  ["LLW", [1000]],
  ["Wlll", [1000]],
  ["lWL", [1000]],
  ["lWl", [200]],
  ["lWW", [1000, 200]],
  ["llWW", [200, 200]],
  ["wW", [1000]],
  ["lK", [1000]],
  ["lWK", [1000, 1000]],
  ["lKW", [1000, 200]],
])("leaves the wins of %s at %j", async (history, expected) => {
  const letters = history.split("");
  const placesOf = (wanted) => letters.flatMap((letter, i) => (wanted.includes(letter) ? [i] : []));
  const campaign = openCampaign();
  await campaign.grant(letters.map((it, i) => drawn(i, "wWK".includes(it), 1000, it !== "K")));
  await campaign.refund(placesOf("lw"));
  await campaign.refund(placesOf("h"), { refundId: "r", amount: 500 });
  const nets = await campaign.nets();
  expect(placesOf("WK").map((place) => nets[place])).toEqual(expected);
});

/** The rule as it is defined, on the whole of a user's history. */
function afterForfeits(records) {
  let owed = records.reduce((sum, record) => sum + owedFor(record), 0);
  const settle = (record) => {
    const isWin = record.draw === "won";
    const stake = isWin ? keptStakeOf(record) : drawnStakeOf(record);
    const settled = isWin && stake > 0 && owed > 0 ? withForfeit(record, owed) : record;
    owed -= stake;
    return settled;
  };
  return records.toReversed().map(settle).toReversed();
}

it("forfeits what rereading the whole history at each refund would, and never raises a reward", async () => {
  const amount = fc.integer({ min: 1, max: 999 });
  const step = fc.oneof(
    fc.record({ wins: fc.boolean(), amount }),
    fc.record({ refunds: fc.nat(), amount: fc.option(amount, { nil: undefined, freq: 2 }) }),
  );
  const property = fc.asyncProperty(
    fc.array(step, { minLength: 6, maxLength: 14 }),
    async (steps) => {
      const campaign = openCampaign();
      let records = [];
      for (const [index, { wins, refunds, amount }] of steps.entries()) {
        const before = records;
        if (refunds === undefined) {
          records = [...before, drawn(before.length, wins, amount)];
          await campaign.grant(records.slice(-1));
        } else if (records.length > 0) {
          const [id, request] = [refunds % records.length, { refundId: `r${index}`, amount }];
          await campaign.refund([id], request);
          const refunded = withRefund(before[id], request, 0);
          if (refunded !== before[id]) records = afterForfeits(before.with(id, refunded));
        }
        const isOutOfBounds = (it, i) => netOf(records[i]) < 0 || netOf(records[i]) > netOf(it);
        expect(before.filter(isOutOfBounds)).toEqual([]);
      }
      expect(await campaign.nets()).toEqual(records.map(netOf));
      expect(records.reduce((sum, record) => sum + owedFor(record), 0)).toBeGreaterThanOrEqual(0);

      // Applying the rule a second time takes nothing more, except that each win rounds once.
      const once = afterForfeits(records);
      for (const [i, twice] of afterForfeits(once).entries()) {
        expect(netOf(once[i]) - netOf(twice)).toBeLessThanOrEqual(records.length);
      }
    },
  );
  await fc.assert(property, { seed: 9, numRuns: 300 });
});

it.each([
  ["has never won", () => false],
  ["won with their last purchase", (id, count) => id === count - 1],
  ["won early, and has lost since", (id) => id === 4],
  ["won with every fifth purchase", (id) => id % 5 === 4],
])(
  "takes the same SQL for a refund after 20 purchases as after 2,000, of one who %s",
  async (_, wins) => {
    async function costsAfter(count) {
      const campaign = openCampaign();
      const ids = Array.from({ length: count }, (_, id) => id);
      await campaign.grant(ids.map((id) => drawn(id, wins(id, count))));
      const first = await campaign.refund([0]);
      // All that has been returned since must not make a later refund dearer either.
      await campaign.refund(ids.slice(10, -1));
      return [first, await campaign.refund([1])];
    }
    const costs = await costsAfter(2000);
    expect(costs).toEqual(await costsAfter(20));
    expect(Math.max(...costs.map(({ rows }) => rows))).toBeLessThan(30);
  },
);
