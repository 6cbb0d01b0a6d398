// Stripe's itemized payout reconciliation report, which has one row for each balance transaction.
import type { Report } from "./report.ts";

export const STRIPE: Report = {
  headers: {
    transactionSn: ["payment_intent_id", "charge_id", "source_id", "balance_transaction_id"],
    kind: ["reporting_category"],
    paidAt: ["created_utc", "created"],
    currency: ["currency"],
    amount: ["gross"],
    fee: ["fee", "net"],
    batch: ["automatic_payout_id"],
  },
  types: {
    // A partly captured charge is listed in full, and a second row takes back the rest.
    sale: ["charge", "partial_capture_reversal"],
    refund: ["refund", "dispute", "charge_failure"],
    reversal: ["dispute_reversal", "refund_failure"],
    payout: ["payout"],
    // These may name a charge, but are between the platform and Stripe or a connected account.
    adjustment: [
      "fee",
      "network_cost",
      "tax",
      "contribution",
      "risk_reserved_funds",
      "transfer",
      "transfer_reversal",
      "platform_earning",
      "platform_earning_refund",
    ],
  },
  timeZone: "UTC",
  row: ({ text, id, money }) => {
    const gross = money("gross");
    const fee = money("fee");
    const net = money("net");
    // Only a charge's own row has the charge as its source.
    const isCharge = `lower(${text("reporting_category")}) = 'charge'`;
    const charge = `coalesce(${id("charge_id")}, if(${isCharge}, ${id("source_id")}, NULL))`;
    return {
      payment: `coalesce(${id("payment_intent_id")}, ${charge})`,
      otherPaymentId: charge,
      ownId: `coalesce(${id("source_id")}, ${id("balance_transaction_id")})`,
      description: text("description"),
      gross,
      net: `CASE WHEN abs(${gross} - ${net}) <> abs(${fee})
        THEN refuse(line, 'the row''s gross less its fee is not its net')
        ELSE coalesce(${net}, ${gross} - coalesce(${fee}, 0)) END`,
    };
  },
};
