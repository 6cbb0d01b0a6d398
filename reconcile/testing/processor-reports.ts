// Small reports of Stripe and Adyen, written for these tests from their published column lists.
import { csv, DAY } from "./fixture.ts";

export function stripeRow(reporting_category, source_id, payment, gross, fee = 0, more = {}) {
  return {
    automatic_payout_id: "po_1",
    automatic_payout_effective_at: `${DAY} 00:00:00`,
    balance_transaction_id: `txn_${reporting_category}_${source_id}`,
    created: `${DAY} 03:00:00`,
    currency: "usd",
    gross: gross.toFixed(2),
    fee: fee.toFixed(2),
    net: (gross - fee).toFixed(2),
    reporting_category,
    source_id,
    description: "Tea, large",
    charge_id: payment && `ch_${payment}`,
    payment_intent_id: payment && `pi_${payment}`,
    ...more,
  };
}

const ADYEN_HEADERS = (
  "Company Account,Merchant Account,Psp Reference,Merchant Reference,Payment Method," +
  "Creation Date,TimeZone,Type,Modification Reference,Gross Currency,Gross Debit (GC)," +
  "Gross Credit (GC),Exchange Rate,Net Currency,Net Debit (NC),Net Credit (NC),Commission (NC)," +
  "Markup (NC),Scheme Fees (NC),Interchange (NC),Payment Method Variant," +
  "Modification Merchant Reference,Batch Number,Reserved4"
).split(",");

export function adyenRow(type, modification, payment, gross, net, more = {}) {
  const side = (amount) => (amount < 0 ? "Debit" : "Credit");
  return {
    "Merchant Account": "Shop",
    "Psp Reference": payment && `PSP${payment}`,
    "Merchant Reference": payment,
    "Creation Date": `${DAY} 04:00:00`,
    TimeZone: "CET",
    Type: type,
    "Modification Reference": modification,
    "Gross Currency": "EUR",
    [`Gross ${side(gross)} (GC)`]: gross && Math.abs(gross).toFixed(2),
    "Net Currency": "EUR",
    [`Net ${side(net)} (NC)`]: Math.abs(net).toFixed(2),
    "Commission (NC)": gross && (gross - net).toFixed(2),
    "Batch Number": 4,
    ...more,
  };
}

export const adyenReport = (rows) => csv(rows, ADYEN_HEADERS);
