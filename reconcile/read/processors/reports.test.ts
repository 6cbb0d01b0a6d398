import { join } from "node:path";
import { expect, it } from "vitest";
import { after, counts, csv, DAY, reconcileFixture, sale, SOURCES } from "../../testing/fixture.ts";
import { adyenReport, adyenRow, stripeRow } from "../../testing/processor-reports.ts";
import { inspectFile } from "../inspect/inspect.ts";

function withPayments(format, currency, payments, card = {}, settings = {}) {
  const sources = { ...SOURCES, processor: { format, files: "processor/*", ...settings } };
  const fixture = reconcileFixture({ sources, currency, methods: { card }, journalWithin: "0d" });
  const rows = payments.map(([id, amount]) => sale(id, amount, { method: "card" }));
  fixture.platform(rows);
  fixture.journal(rows, DAY);
  const deposit = (reference, amount) =>
    fixture.write("acquirer/deposit.csv", csv([{ reference, amount, date: DAY }]));
  const inspect = (text) => inspectFile(join(fixture.folder, fixture.write("report.csv", text)));
  return { ...fixture, deposit, inspect };
}

it("pays Stripe's charges when the bank shows their payout, net of fees, refunds and disputes", async () => {
  // The platform may know a payment by its intent or its charge, and a refund by its own id.
  const fixture = withPayments("stripe", "USD", [
    ["pi_a", 100],
    ["pi_a", -10],
    ["re_2", -10],
    ["ch_b", 50],
    ["ch_b", -50],
    ["pi_c", 80],
    ["pi_unpaid", 7],
  ]);
  const rows = [
    stripeRow("charge", "ch_a", "a", 100, 3.2),
    stripeRow("refund", "re_1", "a", -10),
    stripeRow("refund", "re_2", "a", -10),
    stripeRow("charge", "ch_b", "b", 50, 1.75),
    stripeRow("dispute", "du_1", "b", -50, 15),
    stripeRow("charge", "ch_c", "c", 100, 3.2),
    stripeRow("partial_capture_reversal", "re_3", "c", -20, -0.58),
    stripeRow("fee", "", "", -2),
    stripeRow("risk_reserved_funds", "", "", -5),
    stripeRow("charge", "ch_unpaid", "unpaid", 7, 0, { automatic_payout_id: "" }),
  ];
  expect(await fixture.inspect(csv(rows))).toMatchObject({
    format: "stripe",
    records: 10,
    credits: { USD: 25_000 },
    debits: { USD: 9700 },
    fees: { USD: 2257 },
  });
  fixture.write("processor/1.csv", csv(rows));
  expect(counts(await fixture.run())).toEqual({
    awaiting_deposit: 6,
    awaiting_bank: 1,
    adjustment: 2,
  });

  // A report for a longer period lists the same rows again.
  fixture.write("processor/2.csv", csv(rows.toReversed()));
  fixture.deposit("po_1", "130.43");
  const run = await fixture.run(after(1));
  expect([run.payout.sums, await fixture.open()]).toEqual([{ USD: 16_000 }, []]);
  await expect(fixture.inspect(csv([{ ...rows[0], net: "1.00" }]))).rejects.toThrow(
    ":2: the row's gross less its fee is not its net",
  );
});

it("brings a dispute that the platform lacks, its reversal and a fee above the agreed rate to the desk", async () => {
  const payments = [
    ["pi_a", 100],
    ["pi_b", 100],
    ["pi_c", 100],
  ];
  const fixture = withPayments("stripe", "USD", payments, { fee: "3%" });
  fixture.write(
    "processor/1.csv",
    csv([
      stripeRow("charge", "ch_a", "a", 100, 3),
      stripeRow("charge", "ch_b", "b", 100, 3),
      stripeRow("charge", "ch_c", "c", 100, 4),
      stripeRow("dispute", "du_1", "b", -100, 15),
      stripeRow("dispute_reversal", "du_1", "b", 100, -15),
    ]),
  );
  fixture.deposit("po_1", 290);
  await fixture.run();
  expect([fixture.paid(), await fixture.open()]).toEqual([
    ["pi_a 100.00"],
    [
      "fee_mismatch pi_c",
      "status_mismatch pi_b",
      "unknown_bank_line du_1",
      "unknown_bank_line pi_b",
    ],
  ]);
});

it("pays Adyen's batch when the bank shows it, and holds the report to its own payout", async () => {
  const fixture = withPayments("adyen", "EUR", [
    ["a", 100],
    ["a", -20],
    ["PSPb", 50],
    ["PSPb", -50],
  ]);
  const rows = [
    adyenRow("Settled", "M1", "a", 60, 58.5),
    adyenRow("Settled", "M2", "a", 40, 39),
    adyenRow("Refunded", "M3", "a", -20, -20),
    adyenRow("Settled", "M4", "b", 50, 49),
    adyenRow("Chargeback", "M5", "b", -50, -57.5),
    adyenRow("Fee", "Transaction Fees November", "", undefined, -0.5),
    adyenRow("Fee", "Transaction Fees November", "", undefined, -0.5),
    adyenRow("Balancetransfer", "", "", undefined, 2),
    adyenRow("MerchantPayout", "TX1 batch 4, Shop", "", undefined, -70),
  ];
  fixture.write("processor/1.csv", adyenReport(rows));
  fixture.deposit("4", 70);
  const run = await fixture.run();
  expect([run.payout.sums, await fixture.open()]).toEqual([{ EUR: 8000 }, []]);

  expect((await fixture.inspect(adyenReport(rows.slice(1)))).failures).toEqual([
    expect.stringContaining(":9: batch 4 pays out EUR 70.00, but its rows give EUR 11.50"),
  ]);
  const converted = {
    "Gross Currency": "KWD",
    "Gross Credit (GC)": "1.234",
    "Commission (NC)": "0.10",
  };
  expect(
    await fixture.inspect(adyenReport([adyenRow("Settled", "M", "c", 1, 3.4, converted)])),
  ).toMatchObject({
    credits: { EUR: 350 },
    fees: { EUR: 10 },
  });
});

it("holds a sale whose money an unlisted type of row takes back, and not one that only has a cost", async () => {
  const fixture = withPayments("adyen", "EUR", [
    ["a", 100],
    ["b", 50],
  ]);
  const rows = [
    adyenRow("SettledBulk", "M1", "a", 100, 99),
    adyenRow("PaymentCost", "M2", "a", undefined, -1),
    adyenRow("Settled", "M3", "b", 50, 50),
    adyenRow("CaptureFailed", "M4", "b", -50, -50),
  ];
  fixture.write("processor/1.csv", adyenReport(rows));
  fixture.deposit("4", 98);
  await fixture.run();
  expect([fixture.paid(), await fixture.open()]).toEqual([
    ["a 100.00"],
    ["status_mismatch b", "unknown_bank_line b"],
  ]);
});

it("never adds up the batches of two merchant accounts that share a number", async () => {
  const payments = [
    ["a", 100],
    ["b", 50],
  ];
  const fixture = withPayments("adyen", "EUR", payments);
  const shop = adyenRow("Settled", "M1", "a", 100, 99);
  const cafe = adyenRow("Settled", "M2", "b", 50, 49, { "Merchant Account": "Cafe" });
  const shared = expect.stringMatching(
    /"(Shop|Cafe)" and "(Shop|Cafe)" both have a batch 4; .*batchName/,
  );
  expect((await fixture.inspect(adyenReport([shop, cafe]))).failures).toEqual([shared]);

  fixture.write("processor/1.csv", adyenReport([shop]));
  fixture.write("processor/2.csv", adyenReport([cafe]));
  for (const day of [DAY, after(1)]) {
    const refused = (await fixture.run(day)).files.filter((it) => it.outcome === "refused");
    expect(refused).toMatchObject([{ file: "processor/2.csv", cause: shared }]);
  }

  const named = withPayments(
    "adyen",
    "EUR",
    payments,
    {},
    { batchName: "{account}, batch {number}" },
  );
  named.write("processor/1.csv", adyenReport([shop, cafe]));
  named.deposit("Cafe, batch 4", 49);
  await named.run();
  expect([named.paid(), await named.open()]).toEqual([["b 50.00"], []]);
});
