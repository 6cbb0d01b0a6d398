import { expect } from "vitest";
import { readCampaign } from "../../budget/ledger/books/campaign-accounts.ts";
import { openBooks, verify } from "../../budget/ledger/index.ts";
import { Secrets } from "../../service/secrets.ts";

export const purchase = (transactionSn, userId, amount, deviceId = `${userId}-phone`) => ({
  transactionSn,
  userId,
  amount,
  identifiers: { deviceId },
});

/** The same books are stored in SQLite and in MySQL. */
export async function expectWholeBooks(config, dataDir) {
  await using cleanUp = new AsyncDisposableStack();
  const books = await openBooks({ config, dataDir });
  cleanUp.defer(() => books.close());

  expect(await verify(books.db, { config, secrets: new Secrets({}) })).toMatchObject({ ok: true });
  expect(await books.totals("giveaway")).toMatchObject({ budget: 1_000_000, granted: 7600 });
  expect(await books.totals("held")).toMatchObject({ currency: "USD", granted: 125 });
  expect(await readCampaign(books.db, "giveaway")).toMatchObject({ largest_reward: 5000 });
  const rewards = (await Array.fromAsync(books.rewards())).flat();
  const byId = Object.fromEntries(rewards.map((reward) => [reward.transactionSn, reward]));
  expect(rewards).toHaveLength(21);
  expect(byId).toMatchObject({
    plain: { outcome: "granted", rewardAmount: 2000, purchase: purchase("plain", "ann", 10_000) },
    "part-refunded": { takenBack: 400, refunds: [{ refundId: "r-1", amount: 2000 }] },
    refunded: { rewardAmount: 500, takenBack: 500 },
    trimmed: { rewardAmount: 5000 },
    capped: { outcome: "capped" },
    voided: { outcome: "voided" },
    "draw-13": { lotteryWin: true, rewardAmount: 1000 },
  });
  const { events } = await books.events();
  // The fixture's desk posted one reversal, to the books in its own data folder.
  const count = config.database === undefined ? 44 : 43;
  expect(events).toHaveLength(count);
  expect(events.at(-1).sequence).toBe(count);
}
