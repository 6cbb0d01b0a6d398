import { invariant } from "../../../contracts/errors.ts";
import type { Account, CampaignRow, Database, EntryKind } from "../database/tables.ts";
import type { Entry, JournalWriter } from "./journal-writer.ts";

const NOT_CLOSED = -1;

const NEW_EPOCH = { replid: "", seq: 0, mark: "", spent: 0, net: 0, ceiling: 0 };

/** This is negative only when the budget was lowered below what is already spent. */
export function remainingOf(row: CampaignRow): number {
  return row.budget - row.granted - row.stranded;
}

export function statusOf(row: CampaignRow): "open" | "paused" | "closed" {
  if (row.closed_at !== NOT_CLOSED) return "closed";
  return row.paused === 1 ? "paused" : "open";
}

export function readCampaign(db: Database, name: string): Promise<CampaignRow | undefined> {
  return db.selectFrom("ledger_campaigns").selectAll().where("name", "=", name).executeTakeFirst();
}

export function allCampaigns(db: Database): Promise<CampaignRow[]> {
  return db.selectFrom("ledger_campaigns").selectAll().orderBy("name").execute();
}

type EntryDetails = Pick<Entry, "user_id" | "transaction_sn" | "detail">;

/**
 * One campaign's account balances within a transaction. They change only through `move`, which also
 * writes the journal entry, so the balances and the journal always agree.
 */
export class CampaignAccounts {
  readonly journal: JournalWriter;
  readonly row: CampaignRow;
  readonly #original: CampaignRow;

  private constructor(journal: JournalWriter, row: CampaignRow) {
    this.journal = journal;
    this.row = { ...row };
    this.#original = { ...row };
  }

  static async read(journal: JournalWriter, name: string): Promise<CampaignAccounts | undefined> {
    const row = await readCampaign(journal.trx, name);
    return row && new CampaignAccounts(journal, row);
  }

  static async create(trx: Database, name: string, currency: string): Promise<void> {
    const money = { budget: 0, granted: 0, stranded: 0, paused: 0, closed_at: NOT_CLOSED };
    const row = {
      name,
      currency,
      revision: 1,
      epoch: 1,
      last_correction: 0,
      largest_reward: 0,
      forfeits_old_wins: 0,
      ...money,
      ...NEW_EPOCH,
    };
    await trx.insertInto("ledger_campaigns").values(row).execute();
  }

  /** Posts an entry that moves money from `debit` to `credit`, and updates the row's totals. */
  move(
    kind: EntryKind,
    debit: Account,
    credit: Account,
    amount: number,
    details?: EntryDetails,
  ): void {
    if (amount === 0) return;
    const { name: campaign, currency } = this.row;
    this.journal.post({ kind, campaign, currency, debit, credit, amount, ...details });
    this.#add(debit, -amount);
    this.#add(credit, amount);
    if (kind === "granted") this.row.largest_reward = Math.max(this.row.largest_reward, amount);
  }

  #add(account: Account, amount: number): void {
    if (account === "funding") this.row.budget -= amount;
    if (account === "stranded") this.row.stranded += amount;
    if (account === "accrued" || account === "wallet") this.row.granted += amount;
  }

  setBudget(budget: number): void {
    const increase = budget - this.row.budget;
    const details = { detail: { budget } };
    if (increase > 0) this.move("budget_set", "funding", "remaining", increase, details);
    else this.move("budget_set", "remaining", "funding", -increase, details);
  }

  /** Copies the status from Redis, and posts an event if the campaign has closed or reopened. */
  setStatus(paused: number, closedAt: number): void {
    const { row } = this;
    if ((row.closed_at === NOT_CLOSED) !== (closedAt === NOT_CLOSED)) {
      const kind = closedAt === NOT_CLOSED ? "reopened" : "closed";
      const detail = { budget: row.budget, granted: row.granted };
      this.journal.post({ kind, campaign: row.name, currency: row.currency, amount: 0, detail });
    }
    row.paused = paused;
    row.closed_at = closedAt;
  }

  /**
   * Strands the unspent part of the ceiling, which Redis may have granted without the ledger
   * hearing of it, and starts a new epoch with a ceiling of 0. Returns the amount stranded.
   */
  abandonEpoch(cause: string): number {
    const { row } = this;
    const unspent = row.ceiling - row.spent;
    this.move("stranded", "remaining", "stranded", unspent, {
      detail: { cause, epoch: row.epoch },
    });
    Object.assign(row, NEW_EPOCH, { epoch: row.epoch + 1 });
    return unspent;
  }

  async save(): Promise<void> {
    const { row } = this;
    const before = this.#original;
    if (JSON.stringify(row) === JSON.stringify(before)) return;
    invariant(row.granted >= 0 && row.stranded >= 0, "a total is negative");
    invariant(row.spent <= row.ceiling, "Redis spent past its ceiling");
    if (row.ceiling > before.ceiling) {
      invariant(row.ceiling - row.spent <= Math.max(0, remainingOf(row)), "budget overspent");
    }

    // TiDB can lose a lock when a storage node fails, so the revision is checked too.
    const { name, ...columns } = { ...row, revision: before.revision + 1 };
    const { numUpdatedRows } = await this.journal.trx
      .updateTable("ledger_campaigns")
      .set(columns)
      .where("name", "=", name)
      .where("revision", "=", before.revision)
      .executeTakeFirstOrThrow();
    invariant(numUpdatedRows === 1n, "another writer changed the campaign");
  }
}
