// A day as each side recorded it. It starts out consistent, and faults are then planted in it.
import type { BookedReward } from "../../budget/ledger/index.ts";
import type { Random } from "../shared/random.ts";

/** A reward that the ledger must hold for the day's files to reconcile. */
interface SampleReward extends Pick<BookedReward, "rewardAmount" | "decidedAtMs"> {
  purchase: NonNullable<BookedReward["purchase"]>;
}

export interface ShopPayment {
  transactionSn: string;
  userId: string;
  merchantId: string;
  amount: number;
  /** ISO 8601. */
  paidAt: string;
  campaign?: string;
  rewardOutcome?: string;
  rewardAmount?: number;
}

const METHODS = ["wallet", "card", "debit", "transfer"] as const;
export type Method = (typeof METHODS)[number];

/** One side's record. A refund is negative. */
export interface Line {
  id: string;
  merchantId: string;
  amount: number;
  fee?: number;
  hasFailed?: boolean;
}

export interface Sale {
  payment: ShopPayment;
  method: Method;
  /** The deposit that carries a card payment. */
  batch: string;
  /** The customer number of a direct debit. */
  customerNumber: string;
  /** The day of the journal that has it, if that is not the day of the sale. */
  journalDay?: string;
  platform: Line[];
  journal: Line[];
  bank: Line[];
  /** What the merchant should be paid for it. */
  owed: number;
}

/** What a run should report, as its `findings` name it. */
export interface Fault {
  class: string;
  subject: string;
}

export const CARD_FEE = "3.24%";

function cardFee(amount: number): number {
  return amount > 0 ? Math.floor((amount * 324) / 10_000) : 0;
}

export class SampleDay {
  readonly day: string;
  readonly random: Random;
  readonly sales: Sale[] = [];
  readonly planted: Fault[] = [];
  /** The rewards to book in the ledger, for tests in which no shop has asked for them. */
  readonly rewards: SampleReward[] = [];
  /** The error to add to each batch's deposit. `null` leaves the deposit out. */
  readonly depositErrors = new Map<string, number | null>();
  readonly otherBankLines: { reference: string; amount: number }[] = [];
  readonly merchantsWithBrokenJournal = new Set<string>();
  readonly merchantsWithoutAccount = new Set<string>();
  lacksStatement = false;
  readonly #untouched: Sale[] = [];
  #largest = 0;

  constructor(day: string, random: Random, payments: readonly ShopPayment[]) {
    this.day = day;
    this.random = random;
    for (const payment of payments) {
      this.#untouched.push(
        this.#add(payment, METHODS[Math.floor(random() * METHODS.length)] ?? "wallet"),
      );
    }
  }

  #add(payment: ShopPayment, method: Method): Sale {
    const { transactionSn: id, merchantId, amount } = payment;
    const line = { id, merchantId, amount };
    const date = this.day.replaceAll("-", "");
    const sale = {
      payment,
      method,
      batch: `CARD${date}`,
      customerNumber: date + String(this.sales.length + 1).padStart(12, "0"),
      platform: [line],
      journal: [line],
      bank: method === "wallet" ? [] : [{ ...line, fee: cardFee(amount) }],
      owed: amount,
    };
    this.sales.push(sale);
    this.#largest = Math.max(this.#largest, amount);
    return sale;
  }

  /** A sale with no reward, and an amount that no other has. */
  addSale(method: Method, merchantId = this.sales[0]?.payment.merchantId ?? "kiosk"): Sale {
    const transactionSn = `X${this.day.replaceAll("-", "")}-${this.sales.length}`;
    const paidAt = this.sales[0]?.payment.paidAt ?? `${this.day}T00:00:00+09:00`;
    return this.#add(
      { transactionSn, userId: "walk-in", merchantId, amount: this.#largest + 7, paidAt },
      method,
    );
  }

  /** One of the day's own sales that nothing has been done to, or an extra one if none is left. */
  pick(method?: Method): Sale {
    const fitting = this.#untouched.filter((sale) => sale.method === (method ?? sale.method));
    const sale = fitting[Math.floor(this.random() * fitting.length)];
    if (sale === undefined) return this.addSale(method ?? "wallet");
    this.#untouched.splice(this.#untouched.indexOf(sale), 1);
    return sale;
  }

  plant(name: string, subject: string): void {
    this.planted.push({ class: name, subject });
  }

  /** Plants a fault for which the sale is not paid out. */
  plantUnpaid(name: string, sale: Sale, changes: Partial<Sale>): void {
    Object.assign(sale, changes, { owed: 0 });
    this.plant(name, sale.payment.transactionSn);
  }
}
