import { expect, it } from "vitest";
import { seedRewards, seedStranded } from "../../budget/ledger/testing/seed-books.ts";
import { CASE_CLASSES } from "../../contracts/messages/reconcile.ts";
import { after, DAY, openOffice } from "../../reconcile/testing/office.ts";
import { compareFindings } from "./compare.ts";
import { writeShopDay } from "./shop-day.ts";
import { writeTwoNights } from "./two-nights.ts";

const owed = (book) => book.sales.reduce((sum, sale) => sum + sale.owed, 0);
const exact = { missed: [], unexpected: [] };

it.each([1, 2])("finds exactly the planted faults, of every class, with seed %i", async (seed) => {
  const office = openOffice();
  const nights = await writeTwoNights(office.folder, seed, DAY, 300);
  office.input = nights.config;
  const book = ({ rewards }) =>
    office.withBooks((books, config) =>
      seedRewards(books, "giveaway", config.campaigns.giveaway, rewards),
    );

  await book(nights.first);
  await office.withBooks((books) => seedStranded(books, "giveaway", 100_000));
  const first = await office.run(DAY);
  expect(compareFindings(nights.first.planted, { runs: [first] })).toMatchObject(exact);
  expect(first.payout.sums).toEqual({ JPY: owed(nights.first) });

  await office.resolve(nights.toDismiss, "dismiss");
  const secondBook = await nights.writeSecond();
  await book(secondBook);
  const second = await office.run(after(1));
  expect(compareFindings(secondBook.planted, { runs: [second] })).toMatchObject(exact);
  expect(second.payout.sums).toEqual({ JPY: owed(secondBook) });

  const classes = new Set(
    [...nights.first.planted, ...secondBook.planted].map((fault) => fault.class),
  );
  // No file can cause a withheld payout. It takes a restore.
  const causedByFiles = CASE_CLASSES.filter((name) => name !== "withheld_payout");
  expect(classes).toEqual(new Set([...causedByFiles, "dropped_acknowledgement"]));
});

it.each([
  ["three payments", 3, "12:00:00"],
  ["payments of one price on both sides of midnight", 200, "00:01:00"],
])("finds exactly the faults planted in a shop's %s", async (_, count, lastAt) => {
  const office = openOffice();
  const payments = Array.from({ length: count }, (_, index) => ({
    transactionSn: `sale-${index}`,
    userId: `user-${index}`,
    merchantId: `shop-${index % 2}`,
    amount: 1000,
    paidAt: new Date(Date.parse(`${DAY}T${lastAt}+09:00`) - index * 1000).toISOString(),
  }));
  const day = await writeShopDay(office.folder, 7, payments);
  office.input = { reconcile: day.reconcile };

  expect(day.args).toEqual(["--day", DAY]);
  expect(day.compare({ runs: [await office.run(DAY, { mayPayBacklog: true })] })).toMatchObject({
    ...exact,
    isExact: true,
  });
  expect(day.compare({ runs: [] })).toMatchObject({ missed: day.planted, isExact: false });
});
