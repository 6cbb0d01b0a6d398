// Adyen's settlement details report, which has one row for each journal entry in a payout's batch.
import type { Report } from "./report.ts";

const FEE_HEADERS = ["Commission (NC)", "Markup (NC)", "Scheme Fees (NC)", "Interchange (NC)"];

export const ADYEN: Report = {
  headers: {
    transactionSn: ["Merchant Reference", "Psp Reference"],
    kind: ["Type"],
    paidAt: ["Creation Date"],
    currency: ["Net Currency"],
    credit: ["Net Credit (NC)"],
    debit: ["Net Debit (NC)"],
    batch: ["Batch Number"],
  },
  types: {
    sale: ["Settled", "SettledBulk", "SettledInstallment"],
    refund: [
      "Refunded",
      "RefundedBulk",
      "RefundedInstallment",
      "Chargeback",
      "SecondChargeback",
      "SettledReversed",
    ],
    reversal: ["ChargebackReversed", "RefundedReversed"],
    payout: ["MerchantPayout"],
    adjustment: [
      "Fee",
      "MiscCosts",
      "PaymentCost",
      "AuthorisationSchemeFee",
      "InvoiceDeduction",
      "DepositCorrection",
      "Balancetransfer",
    ],
  },
  row: ({ text, id, money }) => {
    const movement = (credit: string, debit: string): string =>
      `CAST(list_sum([${money(credit)}, -CAST(${money(debit)} AS BIGINT)]) AS BIGINT)`;
    const net = `coalesce(${movement("Net Credit (NC)", "Net Debit (NC)")}, 0)`;
    const feeParts = FEE_HEADERS.map((header) => `coalesce(${money(header)}, 0)`).join(" + ");
    // This optional column is the total of the others, and a report may have it in their place.
    const fees = `coalesce(${money("Payment Fees (NC)")}, ${feeParts})`;
    // A deposit is in the net currency, so a converted payment is counted at what it became.
    const isConverted = `upper(${text("Gross Currency")}) <> currency`;
    const gross = `if(${isConverted}, NULL, ${movement("Gross Credit (GC)", "Gross Debit (GC)")})`;
    return {
      payment: `coalesce(${id("Merchant Reference")}, ${id("Psp Reference")})`,
      otherPaymentId: id("Psp Reference"),
      ownId: `left(${text("Modification Reference")}, 80)`,
      account: text("Merchant Account"),
      description: text("Modification Merchant Reference"),
      gross: `coalesce(nullif(${gross}, 0), ${net} + ${fees})`,
      net,
    };
  },
};
