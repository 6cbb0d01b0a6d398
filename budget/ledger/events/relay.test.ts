import { expect, it, onTestFinished } from "vitest";
import { scratchFolder } from "../../../test/support/fixtures.ts";
import { openBooks } from "../index.ts";
import { seedRewards } from "../testing/seed-books.ts";
import { EventRelay } from "./relay.ts";

it("publishes large events in order, in requests that stay under 1 MB", async () => {
  using folder = scratchFolder();
  const books = await openBooks({ config: { campaigns: {} }, dataDir: folder.path });
  onTestFinished(() => books.close());
  const longId = "語".repeat(128);
  const identifiers = Object.fromEntries("abcdefgh".split("").map((name) => [name, longId]));
  const rewards = Array.from({ length: 600 }, (_, number) => ({
    purchase: { transactionSn: `t${number}`, userId: longId, amount: 5, identifiers },
    rewardAmount: 1,
  }));
  await seedRewards(books, "giveaway", { currency: "JPY", budget: 600, creditAfterMs: 1 }, rewards);

  const requests = [];
  const publisher = { publish: async (events) => requests.push(events) };
  const relay = new EventRelay(books, publisher, "test");
  while (await relay.publishPage());

  expect(requests.flat()).toEqual((await books.events()).events);
  for (const events of requests) {
    const keyBytes = events.length * Buffer.byteLength(longId);
    expect(Buffer.byteLength(JSON.stringify(events)) + keyBytes).toBeLessThan(1_000_000);
  }
});
