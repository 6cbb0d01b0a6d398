// One way to bring about each class of finding.
import type { DayBook, Line, Sale } from "./day-book.ts";

const changed = (lines: Line[], change: (line: Line) => Partial<Line>): Line[] =>
  lines.map((line) => ({ ...line, ...change(line) }));

/** Every side agrees on it. */
export function refund(sale: Sale, amount: number): void {
  const line = {
    id: sale.payment.transactionSn,
    merchantId: sale.payment.merchantId,
    amount: -amount,
  };
  sale.platform = [...sale.platform, line];
  sale.journal = [...sale.journal, line];
  if (sale.method !== "wallet") sale.bank = [...sale.bank, { ...line, fee: 0 }];
  sale.owed -= amount;
}

export function dropAcknowledgement(book: DayBook, name = "dropped_acknowledgement"): void {
  book.spoil(name, book.pick(), { journal: [] });
}

function inPayments(book: DayBook): void {
  const short = book.pick();
  book.spoil("amount_mismatch", short, {
    journal: changed(short.journal, (it) => ({ amount: it.amount + 1 })),
  });

  const misfiled = book.pick();
  book.spoil("merchant_mismatch", misfiled, {
    journal: changed(misfiled.journal, () => ({ merchantId: "next-door" })),
  });

  const bounced = book.pick("debit");
  book.spoil("status_mismatch", bounced, {
    bank: changed(bounced.bank, () => ({ hasFailed: true })),
  });

  const overcharged = book.pick("card");
  book.spoil("fee_mismatch", overcharged, {
    bank: changed(overcharged.bank, (it) => ({ fee: (it.fee ?? 0) + 1 })),
  });

  const twice = book.pick();
  book.spoil("duplicate", twice, { journal: [...twice.journal, ...twice.journal] });

  book.spoil("missing_settlement", book.pick("transfer"), { bank: [] });
  book.spoil("unknown_sale", book.extra("wallet"), { platform: [] });

  const overRefunded = book.extra("wallet");
  refund(overRefunded, overRefunded.payment.amount + 1);
  overRefunded.owed -= overRefunded.payment.amount;
  book.plant("excess_refund", overRefunded.payment.transactionSn);

  // The journal has this sale, under an id that lost its first letter. It must not be reversed.
  const mangled = book.extra("wallet");
  book.spoil("unacknowledged", mangled, {
    journal: changed(mangled.journal, (it) => ({ id: it.id.slice(1) })),
  });
  book.plant("unknown_sale", mangled.payment.transactionSn.slice(1));
}

function atTheBank(book: DayBook): void {
  for (const [name, error] of [
    ["deposit_mismatch", -1],
    ["missing_deposit", null],
  ] as const) {
    const sale = book.extra("card");
    const batch = `${sale.batch}${error === null ? "M" : "S"}`;
    Object.assign(sale, { batch, owed: 0 });
    book.depositErrors.set(batch, error);
    book.plant(name, batch);
  }
  book.otherBankLines.push({ reference: "INTEREST", amount: 12 });
  book.plant("unknown_bank_line", "INTEREST");
  book.lacksStatement = true;
  book.plant("balance_gap", "0001-100-1234567");
}

function inFiles(book: DayBook): void {
  book.extra("wallet", "stall").owed = 0;
  book.merchantsWithBrokenJournal.add("stall");
  book.plant("refused_file", `pos/stall/${book.day}.csv`);
  book.plant("missing_file", `journal of stall for ${book.day}`);

  book.extra("wallet", "pop-up").owed = 0;
  book.merchantsWithoutAccount.add("pop-up");
  book.plant("no_payout_account", "pop-up");
}

/** Every class that takes one night and no hand in the ledger. */
export function plantInRecords(book: DayBook): void {
  for (let count = 0; count < 3; count++) dropAcknowledgement(book);
  inPayments(book);
  atTheBank(book);
  inFiles(book);
}

/** Needs `book.rewards` to hold a reward for each of the day's own sales. */
export function plantInRewards(book: DayBook): void {
  const take = (name: string): { sale: Sale; index: number } => {
    const sale = book.pick("wallet");
    const { transactionSn } = sale.payment;
    book.plant(name, transactionSn);
    return {
      sale,
      index: book.rewards.findIndex((it) => it.purchase.transactionSn === transactionSn),
    };
  };

  const overpaid = book.rewards[take("cashback_mismatch").index];
  if (overpaid !== undefined) overpaid.rewardAmount += 1;
  book.rewards.splice(take("lost_grant").index, 1);
  refund(take("reward_not_returned").sale, 10);
  Object.assign(take("reward_without_payment").sale, { platform: [], journal: [], owed: 0 });
}
