import type { Kysely } from "kysely";
import type { SqlServer } from "../../../contracts/config/stores.ts";

/** One row. Every writer locks it first, so journal entries are numbered in the order they commit. */
export interface HeadRow {
  /** Random, so that a Redis can tell one database from another. */
  id: string;
  revision: number;
  last_entry: number;
}

export interface CampaignRow {
  name: string;
  currency: string;
  revision: number;
  budget: number;
  /** Net of refunds. */
  granted: number;
  stranded: number;
  /** The largest single reward that it has granted, before refunds. */
  largest_reward: number;
  /**
   * 1 if the wins that release 0.1.0 stored, which do not record their terms, can be forfeited. It is
   * null until a ledger takes it from the config after the upgrade, and never changes then.
   */
  forfeits_old_wins: number | null;
  paused: number;
  /** The budget at the moment the campaign closed, or -1 while it is not closed. */
  closed_at: number;
  /** The rest describe the current epoch, and mean what they do in `lua/shared/state.lua`. */
  epoch: number;
  replid: string;
  /**
   * The position of the last booked outbox entry. It is 0 until the load of this epoch is booked.
   */
  seq: number;
  /** The link id of that outbox entry. */
  mark: string;
  spent: number;
  net: number;
  ceiling: number;
  /** The number of the last correction that was queued. */
  last_correction: number;
}

export interface RewardRow {
  campaign: string;
  transaction_sn: string;
  user_id: string;
  outcome: string;
  /** The reward, net of refunds. */
  net: number;
  /** The time of the decision, or of the purchase if that is later. */
  known_at_ms: number;
  /** When the reward's hold ends. It is null once the reward is credited, or if it was 0. */
  credit_due_ms: number | null;
  /** The whole record, encoded as in Redis. */
  record: string;
}

/** Sums over one user's lottery draws. Only a user who has had a forfeitable win needs a row. */
export interface DrawTotalsRow {
  campaign: string;
  user_id: string;
  /** Losing stakes that were refunded, and that no later purchase or forfeit has repaid. */
  owed: number;
  /** The stakes of all draws other than forfeitable wins. */
  other_stakes: number;
  /** The number of their latest forfeitable win. */
  last_win: number;
}

/** A win that a refund could still take back, in whole or in part. */
export interface ForfeitableWinRow {
  campaign: string;
  transaction_sn: string;
  user_id: string;
  /** Counts the user's forfeitable wins, from 1. */
  number: number;
  /** The user's `other_stakes` when it was booked. */
  other_stakes: number;
}

export type Account =
  "funding" | "remaining" | "stranded" | "accrued" | "wallet" | "clearing" | "customer";

export type EntryKind =
  | "budget_set"
  | "granted"
  | "credited"
  | "reversed"
  | "stranded"
  | "released"
  | "closed"
  | "reopened"
  | "currency_corrected"
  | "payment_reversed";

/** Append-only. An entry debits one account and credits another by the same amount, and is an event. */
export interface JournalRow {
  entry: number;
  kind: EntryKind;
  at_ms: number;
  campaign: string;
  currency: string;
  /** Money leaves `debit` for `credit`. Both are null in an entry that moves none. */
  debit: Account | null;
  credit: Account | null;
  amount: number;
  user_id: string | null;
  transaction_sn: string | null;
  /** More fields of its event, as JSON. */
  detail: string | null;
}

export interface Tables {
  ledger_head: HeadRow;
  ledger_campaigns: CampaignRow;
  ledger_rewards: RewardRow;
  ledger_journal: JournalRow;
  /** A copy of Redis's counters, as of the last booked entry. */
  ledger_counters: { campaign: string; name: string; value: number };
  /** Changes made in SQL that have not yet been applied to Redis. */
  ledger_corrections: {
    campaign: string;
    number: number;
    transaction_sn: string;
    counters: string;
  };
  ledger_draw_totals: DrawTotalsRow;
  ledger_forfeitable_wins: ForfeitableWinRow;
  ledger_reversals: { transaction_sn: string };
  ledger_releases: { campaign: string; id: string; amount: number };
  /** Each restore and how its gap was accounted for, as the JSON of a `BooksRestore`. */
  ledger_restores: { number: number; record: string };
  /** How far the journal has been published, and which ledger holds the lease to publish it. */
  ledger_relay: { name: string; published: number; holder: string; held_until_ms: number };
}

export type Database = Kysely<Tables>;
export type Dialect = "sqlite" | SqlServer;
