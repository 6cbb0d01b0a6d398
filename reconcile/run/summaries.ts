// Writes the one-sentence summary of a case from a row of the matching results.
import type { CaseClass } from "../../contracts/messages/reconcile.ts";
import { showMoney } from "../../contracts/money.ts";
import type { Day } from "../days.ts";
import type { PaymentKey } from "../desk/payment-key.ts";

interface ClassifiedRow {
  id: string;
  class: CaseClass;
  day: Day;
  merchant: string | null;
  currency: string;
  amount: number | null;
  /** `Evidence[]`, as JSON. */
  evidence: string;
}

/** A row of the SQL's `results`. */
export interface Result extends ClassifiedRow, PaymentKey {
  subject: "payment" | "deposit";
  merchant_amount: number | null;
  merchant_currency: string | null;
  bank_amount: number | null;
  bank_currency: string | null;
  currencies_differ: boolean | null;
  /** The currency that its records now give, if it was paid out in another. */
  new_currency: string | null;
  fee: number | null;
  bank_fee: number | null;
  /** What this run pays the merchant for it. */
  payable: number;
  /** The lake's name for the fingerprint that `3-classify.sql` computes. */
  mark: number;
  can_reverse: boolean;
}

/** A row of the SQL's `reward_results`. */
export interface RewardResult extends ClassifiedRow {
  campaign: string;
  user_id: string | null;
  second_of_day: number | null;
  /** The currency of `amount`, `promised` and `refunded`. The other sums are in `currency`. */
  sale_currency: string | null;
  purchase_amount: number | null;
  granted: number | null;
  allowed: number | null;
  draw_check: string | null;
  /** The payment's method in the platform's export, in lower case. It is empty if that has none. */
  method: string | null;
  /** The method that the checkout named, if it contradicts `method`. */
  other_method: string | null;
  promised: number | null;
  refunded: number;
}

export function summaryOf(result: Result): string {
  const money = (amount: number | null, currency?: string | null): string =>
    showMoney(amount ?? 0, currency ?? result.currency);
  if (result.new_currency !== null) {
    const paid = `it was paid out as ${money(result.amount)}`;
    return `${paid}, and is now reported in ${result.new_currency}; settle the difference by hand`;
  }
  const stated = [
    { side: "platform", amount: result.amount, currency: result.currency },
    { side: "merchant", amount: result.merchant_amount, currency: result.merchant_currency },
    { side: "bank", amount: result.bank_amount, currency: result.bank_currency },
  ].filter(({ amount }) => amount !== null);
  const amounts = stated.map((it) => `${it.side} ${money(it.amount, it.currency)}`).join(", ");
  const size = money(stated[0]?.amount ?? 0, stated[0]?.currency);
  const payment = `${result.refund > 0 ? "refund" : "sale"} of ${size}`;
  const atBank = money(result.bank_amount, result.bank_currency);
  const hasMixedPayments = result.currencies_differ && result.bank_currency === result.currency;
  const ofPayments = hasMixedPayments
    ? "are in several currencies"
    : `give ${money(result.amount)}`;

  // A payment's mark has three digits each for its copies on the platform, in the journal and at
  // the bank.
  const copies = Math.max(Math.floor(result.mark / 1e6), Math.floor(result.mark / 1e3) % 1e3);
  const itemRowsHint =
    copies > 1 ? "; if its file has one row for each item, set itemRows: true on the source" : "";

  const summaries: Partial<Record<CaseClass, string>> = {
    amount_mismatch: `the amounts or currencies differ: ${amounts}`,
    merchant_mismatch: `a ${payment} is in another merchant's journal`,
    status_mismatch: `the sides disagree on whether a ${payment} went through`,
    fee_mismatch: `the acquirer took ${money(result.bank_fee)} of a ${payment}, not ${money(result.fee)}`,
    duplicate: `one side has this ${result.refund > 0 ? "refund" : "sale"} more than once${itemRowsHint}`,
    excess_refund: `the refunds of a ${payment} add up to more than it`,
    unacknowledged: `the journal lacks a ${payment}, but that is not certain enough to act on`,
    reversal_held: `the journal lacks a ${payment}, and the night's reversals are over the cap`,
    late_acknowledgement: `the merchant reports a ${payment} after the payment was reversed`,
    late_match: `a ${payment} matches now, after a decision not to pay it`,
    unknown_sale: `the merchant reports a ${payment} that the platform lacks`,
    unknown_bank_line: `the bank moved ${atBank} that no payment explains`,
    missing_settlement: `the money for a ${payment} is overdue at the bank`,
    deposit_mismatch: `the deposit is ${atBank}, and its payments ${ofPayments}`,
    missing_deposit: `a deposit of ${money(result.amount)} is overdue`,
  };
  return summaries[result.class] ?? result.class;
}

export function rewardSummaryOf(reward: RewardResult): string {
  const money = (amount: number | null): string => showMoney(amount ?? 0, reward.currency);
  const saleCurrency = reward.sale_currency ?? reward.currency;
  const granted = `${reward.campaign} granted ${money(reward.granted)}`;
  if (reward.class === "lost_grant") {
    return `the checkout was promised ${money(reward.promised)}, which the ledger lacks`;
  }
  if (reward.class === "reward_without_payment") {
    return `${granted} for a payment that the platform lacks`;
  }
  if (reward.class === "reward_not_returned") {
    return `${granted}, and has not been told that ${showMoney(reward.refunded, saleCurrency)} was refunded`;
  }
  if (reward.draw_check === "false_win") return `${granted} as a lottery win, but its draw loses`;
  if (reward.draw_check === "false_loss") {
    return `${granted} with no lottery win, but its draw wins`;
  }
  if (reward.other_method !== null) {
    return `${granted} for a payment by ${reward.other_method}, but it was paid by ${reward.method}`;
  }
  const figures: [words: string, amount: number | null, currency: string][] = [
    ["its rules give", reward.allowed, reward.currency],
    ["the checkout was promised", reward.promised, saleCurrency],
    ["it was told of a purchase of", reward.purchase_amount, reward.currency],
    ["the payment is", reward.amount, saleCurrency],
  ];
  const known = figures.flatMap(([words, amount, currency]) =>
    amount === null ? [] : [`${words} ${showMoney(amount, currency)}`],
  );
  return `${granted}: ${known.join(", ")}`;
}
