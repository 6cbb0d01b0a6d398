import { expect, it } from "vitest";
import { seedRewards, seedStranded } from "../../budget/ledger/testing/seed-books.ts";
import { CASE_CLASSES } from "../../contracts/messages/reconcile.ts";
import { after, DAY, reconcileFixture } from "../../reconcile/testing/fixture.ts";
import { compareFindings } from "./compare.ts";
import { writeShopDay } from "./shop-day.ts";
import { writeTwoDays } from "./two-days.ts";

const owed = (book) => book.sales.reduce((sum, sale) => sum + sale.owed, 0);
const exact = { missed: [], unexpected: [] };

it.each([1, 2])("finds exactly the planted faults, of every class, with seed %i", async (seed) => {
  const fixture = reconcileFixture();
  const days = await writeTwoDays(fixture.folder, seed, DAY, 300);
  fixture.input = days.config;
  const book = ({ rewards }) =>
    fixture.withBooks((books, config) =>
      seedRewards(books, "giveaway", config.campaigns.giveaway, rewards),
    );

  await book(days.first);
  await fixture.withBooks((books) => seedStranded(books, "giveaway", 100_000));
  const first = await fixture.run(DAY);
  expect(compareFindings(days.first.planted, { runs: [first] })).toMatchObject(exact);
  expect(first.payout.sums).toEqual({ JPY: owed(days.first) });

  await fixture.resolve(days.toDismiss, "dismiss");
  const secondBook = await days.writeSecond();
  await book(secondBook);
  const second = await fixture.run(after(1));
  expect(compareFindings(secondBook.planted, { runs: [second] })).toMatchObject(exact);
  expect(second.payout.sums).toEqual({ JPY: owed(secondBook) });

  const classes = new Set(
    [...days.first.planted, ...secondBook.planted].map((fault) => fault.class),
  );
  // No file can cause a withheld payout. It takes a restore.
  const causedByFiles = CASE_CLASSES.filter((name) => name !== "withheld_payout");
  expect(classes).toEqual(new Set([...causedByFiles, "dropped_acknowledgement"]));
});

it.each([
  ["three payments", 3, "12:00:00"],
  ["payments of one price on both sides of midnight", 200, "00:01:00"],
])("finds exactly the faults planted in a shop's %s", async (_, count, lastAt) => {
  const fixture = reconcileFixture();
  const payments = Array.from({ length: count }, (_, index) => ({
    transactionSn: `sale-${index}`,
    userId: `user-${index}`,
    merchantId: `shop-${index % 2}`,
    amount: 1000,
    paidAt: new Date(Date.parse(`${DAY}T${lastAt}+09:00`) - index * 1000).toISOString(),
  }));
  const day = await writeShopDay(fixture.folder, 7, payments);
  fixture.input = { reconcile: day.reconcile };

  expect(day.args).toEqual(["--day", DAY]);
  expect(day.compare({ runs: [await fixture.run(DAY, { mayPayBacklog: true })] })).toMatchObject({
    ...exact,
    isExact: true,
  });
  expect(day.compare({ runs: [] })).toMatchObject({ missed: day.planted, isExact: false });
});
