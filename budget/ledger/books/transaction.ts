// Every change to the books goes through `inTransaction`. It locks the single row of `ledger_head`
// first, so writers run one at a time and journal entries are numbered in the order they commit.
import { currencyMismatch } from "../../../contracts/config/currency.ts";
import { invariant, SurgegateError } from "../../../contracts/errors.ts";
import { chunksOf } from "../database/chunks.ts";
import type { Database, JournalRow } from "../database/tables.ts";
import { CampaignAccounts } from "./campaign-accounts.ts";
import type { Entry, JournalWriter } from "./journal-writer.ts";

export interface SqlStore {
  db: Database;
  nowMs: () => number;
}

export interface BooksTransaction extends JournalWriter {
  /** Reads a campaign's accounts. Changes to them are saved when the transaction ends. */
  campaign(name: string): Promise<CampaignAccounts | undefined>;
  /** Like `campaign`, but creates a missing campaign with a budget of 0. */
  openCampaign(name: string, currency: string): Promise<CampaignAccounts>;
}

/** MySQL's numbers for a lock timeout and a deadlock, and TiDB's for conflicts. Each commits nothing. */
const RETRYABLE_ERRNOS = [1205, 1213, 8002, 8022, 8028, 9007];
/** PostgreSQL's codes for a lock timeout, a deadlock and a serialization failure. */
const RETRYABLE_CODES = ["55P03", "40P01", "40001"];
const ATTEMPTS = 4;

/** Runs `work` with the books locked, and commits all of it or nothing. `work` may run again. */
export async function inTransaction<Result>(
  store: SqlStore,
  work: (transaction: BooksTransaction) => Promise<Result>,
): Promise<Result> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await runTransaction(store, work);
    } catch (error) {
      const { errno = 0, code = "" } = error as { errno?: number; code?: string };
      const isRetryable = RETRYABLE_ERRNOS.includes(errno) || RETRYABLE_CODES.includes(code);
      if (attempt === ATTEMPTS || !isRetryable) throw error;
    }
  }
}

function runTransaction<Result>(
  store: SqlStore,
  work: (transaction: BooksTransaction) => Promise<Result>,
): Promise<Result> {
  const transaction = store.db.transaction().setIsolationLevel("read committed");
  return transaction.execute(async (trx) => {
    await trx
      .updateTable("ledger_head")
      .set((eb) => ({ revision: eb("revision", "+", 1) }))
      .execute();
    const head = await trx.selectFrom("ledger_head").selectAll().executeTakeFirstOrThrow();
    const nowMs = store.nowMs();
    const entries: JournalRow[] = [];
    const opened = new Map<string, CampaignAccounts>();

    const post = (entry: Entry): void => {
      invariant(Number.isSafeInteger(entry.amount) && entry.amount >= 0, "an amount is whole");
      entries.push({
        entry: head.last_entry + entries.length + 1,
        kind: entry.kind,
        at_ms: nowMs,
        campaign: entry.campaign,
        currency: entry.currency,
        debit: entry.debit ?? null,
        credit: entry.credit ?? null,
        amount: entry.amount,
        user_id: entry.user_id ?? null,
        transaction_sn: entry.transaction_sn ?? null,
        detail: entry.detail === undefined ? null : JSON.stringify(entry.detail),
      });
    };
    const campaign = async (name: string): Promise<CampaignAccounts | undefined> => {
      const accounts =
        opened.get(name) ?? (await CampaignAccounts.read({ trx, nowMs, post }, name));
      if (accounts !== undefined) opened.set(name, accounts);
      return accounts;
    };
    const openCampaign = async (name: string, currency: string): Promise<CampaignAccounts> => {
      if ((await campaign(name)) === undefined) await CampaignAccounts.create(trx, name, currency);
      const accounts = await campaign(name);
      invariant(accounts !== undefined, "the campaign was just made");
      if (accounts.row.currency === currency) return accounts;
      const why = currencyMismatch(name, accounts.row.currency, currency);
      throw new SurgegateError("currency_changed", why);
    };

    const result = await work({ trx, nowMs, post, campaign, openCampaign });
    for (const accounts of opened.values()) await accounts.save();
    for (const rows of chunksOf(entries)) {
      await trx.insertInto("ledger_journal").values(rows).execute();
    }
    if (entries.length > 0) {
      const last_entry = head.last_entry + entries.length;
      await trx.updateTable("ledger_head").set({ last_entry }).execute();
    }
    return result;
  });
}
