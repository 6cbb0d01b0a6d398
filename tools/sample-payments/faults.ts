// Plants one fault of each class in a sample day.
import type { SampleDay, Line, Sale } from "./sample-day.ts";

const changed = (lines: Line[], change: (line: Line) => Partial<Line>): Line[] =>
  lines.map((line) => ({ ...line, ...change(line) }));

/** Adds a refund that every side records correctly. */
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

export function dropAcknowledgement(sample: SampleDay, name = "dropped_acknowledgement"): void {
  sample.plantUnpaid(name, sample.pick(), { journal: [] });
}

function inPayments(sample: SampleDay): void {
  const short = sample.pick();
  sample.plantUnpaid("amount_mismatch", short, {
    journal: changed(short.journal, (it) => ({ amount: it.amount + 1 })),
  });

  const misfiled = sample.pick();
  sample.plantUnpaid("merchant_mismatch", misfiled, {
    journal: changed(misfiled.journal, () => ({ merchantId: "next-door" })),
  });

  const bounced = sample.pick("debit");
  sample.plantUnpaid("status_mismatch", bounced, {
    bank: changed(bounced.bank, () => ({ hasFailed: true })),
  });

  const overcharged = sample.pick("card");
  sample.plantUnpaid("fee_mismatch", overcharged, {
    bank: changed(overcharged.bank, (it) => ({ fee: (it.fee ?? 0) + 1 })),
  });

  const twice = sample.pick();
  sample.plantUnpaid("duplicate", twice, { journal: [...twice.journal, ...twice.journal] });

  sample.plantUnpaid("missing_settlement", sample.pick("transfer"), { bank: [] });
  sample.plantUnpaid("unknown_sale", sample.addSale("wallet"), { platform: [] });

  const overRefunded = sample.addSale("wallet");
  refund(overRefunded, overRefunded.payment.amount + 1);
  overRefunded.owed -= overRefunded.payment.amount;
  sample.plant("excess_refund", overRefunded.payment.transactionSn);

  // The journal has this sale, under an id that lost its first letter. It must not be reversed.
  const mangled = sample.addSale("wallet");
  sample.plantUnpaid("unacknowledged", mangled, {
    journal: changed(mangled.journal, (it) => ({ id: it.id.slice(1) })),
  });
  sample.plant("unknown_sale", mangled.payment.transactionSn.slice(1));
}

function atTheBank(sample: SampleDay): void {
  for (const [name, error] of [
    ["deposit_mismatch", -1],
    ["missing_deposit", null],
  ] as const) {
    const sale = sample.addSale("card");
    const batch = `${sale.batch}${error === null ? "M" : "S"}`;
    Object.assign(sale, { batch, owed: 0 });
    sample.depositErrors.set(batch, error);
    sample.plant(name, batch);
  }
  sample.otherBankLines.push({ reference: "INTEREST", amount: 12 });
  sample.plant("unknown_bank_line", "INTEREST");
  sample.lacksStatement = true;
  sample.plant("balance_gap", "0001-100-1234567");
}

function inFiles(sample: SampleDay): void {
  sample.addSale("wallet", "stall").owed = 0;
  sample.merchantsWithBrokenJournal.add("stall");
  sample.plant("refused_file", `pos/stall/${sample.day}.csv`);
  sample.plant("missing_file", `journal of stall for ${sample.day}`);

  sample.addSale("wallet", "pop-up").owed = 0;
  sample.merchantsWithoutAccount.add("pop-up");
  sample.plant("no_payout_account", "pop-up");
}

/** Plants every class of fault that shows in one run and needs no change to the ledger. */
export function plantInRecords(sample: SampleDay): void {
  for (let count = 0; count < 3; count++) dropAcknowledgement(sample);
  inPayments(sample);
  atTheBank(sample);
  inFiles(sample);
}

/**
 * Plants the faults in rewards. `sample.rewards` must hold a reward for each of the day's own
 * sales.
 */
export function plantInRewards(sample: SampleDay): void {
  const take = (name: string): { sale: Sale; index: number } => {
    const sale = sample.pick("wallet");
    const { transactionSn } = sale.payment;
    sample.plant(name, transactionSn);
    return {
      sale,
      index: sample.rewards.findIndex((it) => it.purchase.transactionSn === transactionSn),
    };
  };

  const overpaid = sample.rewards[take("cashback_mismatch").index];
  if (overpaid !== undefined) overpaid.rewardAmount += 1;
  sample.rewards.splice(take("lost_grant").index, 1);
  refund(take("reward_not_returned").sale, 10);
  Object.assign(take("reward_without_payment").sale, { platform: [], journal: [], owed: 0 });
}
