import { DatabaseSync, type StatementSync } from "node:sqlite";
import { z } from "zod";

export const paymentSchema = z.object({
  transactionSn: z.string(),
  userId: z.string(),
  merchantId: z.string(),
  amount: z.int(),
  paidAt: z.iso.datetime(),
  /** Null for an ordinary payment, which earns nothing. */
  campaign: z.string().nullable(),
  /** The last answer that the checkout got. It starts as `pending`. */
  rewardOutcome: z.string().nullable(),
  rewardAmount: z.int(),
});

export type Payment = z.output<typeof paymentSchema>;

export interface Reward {
  outcome: string;
  rewardAmount: number;
}

const SCHEMA = `
  PRAGMA journal_mode = WAL;
  PRAGMA synchronous = NORMAL;
  CREATE TABLE IF NOT EXISTS payments (
    transactionSn TEXT PRIMARY KEY, userId TEXT, merchantId TEXT, amount INTEGER, paidAt TEXT,
    campaign TEXT, rewardOutcome TEXT, rewardAmount INTEGER
  );
  CREATE INDEX IF NOT EXISTS pending ON payments (paidAt) WHERE rewardOutcome = 'pending';
`;

/** The shop's own record of payments. A row outlives a crash, and so does its pending reward. */
export class Payments {
  readonly #database: DatabaseSync;
  readonly #insert: StatementSync;
  readonly #update: StatementSync;

  constructor(file: string) {
    this.#database = new DatabaseSync(file);
    this.#database.exec(SCHEMA);
    const values = Object.keys(paymentSchema.shape).map((column) => `:${column}`);
    this.#insert = this.#database.prepare(`INSERT INTO payments VALUES (${values.join(", ")})`);
    this.#update = this.#database.prepare(
      // A slow "pending" must not replace the final answer that a replay has stored since.
      `UPDATE payments SET rewardOutcome = ?, rewardAmount = ?
       WHERE transactionSn = ? AND rewardOutcome = 'pending'`,
    );
  }

  add(payment: Payment): void {
    this.#insert.run(payment);
  }

  recordReward(transactionSn: string, { outcome, rewardAmount }: Reward): void {
    this.#update.run(outcome, rewardAmount, transactionSn);
  }

  pending(): Payment[] {
    return this.#select("WHERE rewardOutcome = 'pending' ORDER BY paidAt");
  }

  all(): Payment[] {
    return this.#select("ORDER BY paidAt");
  }

  close(): void {
    this.#database.close();
  }

  #select(clauses: string): Payment[] {
    const rows = this.#database.prepare(`SELECT * FROM payments ${clauses}`).all();
    return z.array(paymentSchema).parse(rows);
  }
}
