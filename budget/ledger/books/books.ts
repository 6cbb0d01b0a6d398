import { mkdir } from "node:fs/promises";
import type { NewAction } from "../../../contracts/messages/actions.ts";
import type { Config } from "../../../contracts/config/config.ts";
import { markAsOriginal, originOf, refuseStaleWal } from "../../../service/copied-database.ts";
import type { Secrets } from "../../../service/secrets.ts";
import { migrate } from "../database/migrate.ts";
import { openDatabase, sqliteFile } from "../database/open.ts";
import type { Database } from "../database/tables.ts";
import { type EventPage, eventsAfter } from "../events/feed.ts";
import {
  allRestores,
  type BooksDeclaration,
  type BooksRestore,
  declareRestore,
} from "../restore/restores.ts";
import { accountForGap, type GapStatement } from "../restore/statement.ts";
import { type BookedReward, type RewardFilter, rewardPages, rewardsFor } from "./booked-rewards.ts";
import { correctCurrency, type CurrencyCorrection } from "./currency-correction.ts";
import {
  type PaymentReversal,
  postedReversals,
  type ReversalResult,
  reversePayment,
} from "./reversals.ts";
import * as stranded from "./stranded.ts";
import { type Totals, totalsOf } from "./totals.ts";
import type { SqlStore } from "./transaction.ts";

export interface BooksOptions {
  config: Pick<Config, "database" | "campaigns">;
  /** The folder of the SQLite file, which is used when the config names no database. */
  dataDir: string;
  secrets?: Secrets;
  nowMs?: () => number;
}

/**
 * The ledger's database, as reconciliation and the commands use it. No method needs Redis: a
 * running ledger passes each change on to it.
 */
export interface Books {
  /** The ledger's tables start with `ledger_`. Do not call the methods below inside a transaction on it. */
  db: Database;
  nowMs: () => number;
  totals(campaign: string): Promise<Totals | undefined>;
  /** Pages of every answer, including refusals and voids. */
  rewards(filter?: RewardFilter): AsyncGenerator<BookedReward[]>;
  rewardsFor(transactionSns: string[]): Promise<BookedReward[]>;
  events(page?: { after?: number; limit?: number }): Promise<EventPage>;
  payLostGrant(lost: stranded.LostGrant): Promise<stranded.LostGrantResult>;
  reversePayment(reversal: PaymentReversal): Promise<ReversalResult>;
  postedReversals(): Promise<(PaymentReversal & { atMs: number })[]>;
  release(
    release: stranded.Release,
    onBooked?: (action: NewAction) => void,
  ): Promise<stranded.ReleaseResult>;
  /** Returns the names of the campaigns that it corrected. */
  correctCurrency(correction: CurrencyCorrection): Promise<string[]>;
  /** Oldest first. Only the last can be open. */
  restores(): Promise<BooksRestore[]>;
  declareRestore(declaration: BooksDeclaration): Promise<void>;
  accountForGap(statement: GapStatement): Promise<void>;
  close(): Promise<void>;
}

/** A copy of the books may be older than the original, so it is treated as a restore. */
async function declareRestoreIfCopied(store: SqlStore, file: string): Promise<void> {
  if (originOf(file) === "copy") {
    await declareRestore(store, { cause: "copied_file", by: "surgegate" });
  }
  markAsOriginal(file);
}

/** Opens the books, and migrates them to this release's format. */
export async function openBooks(options: BooksOptions): Promise<Books> {
  const { config, dataDir, secrets, nowMs = Date.now } = options;
  if (config.database === undefined) {
    await mkdir(dataDir, { recursive: true, mode: 0o700 });
    refuseStaleWal(sqliteFile(dataDir));
  }
  const { db, dialect } = openDatabase(config.database, dataDir, secrets);
  const store = { db, nowMs };
  try {
    await migrate(db, dialect);
    if (dialect === "sqlite") await declareRestoreIfCopied(store, sqliteFile(dataDir));
  } catch (error) {
    await db.destroy();
    throw error;
  }

  return {
    ...store,
    totals: (campaign) => totalsOf(db, campaign),
    rewards: (filter = {}) => rewardPages(db, filter),
    rewardsFor: (transactionSns) => rewardsFor(db, transactionSns),
    events: ({ after = 0, limit = 1000 } = {}) => eventsAfter(db, after, limit),
    payLostGrant: (lost) => stranded.payLostGrant(store, lost, config.campaigns[lost.campaign]),
    reversePayment: (reversal) => reversePayment(store, reversal),
    postedReversals: () => postedReversals(db),
    release: (release, onBooked) => stranded.releaseStranded(store, release, onBooked),
    correctCurrency: (correction) => correctCurrency(store, correction, config.campaigns),
    restores: () => allRestores(db),
    declareRestore: (declaration) => declareRestore(store, declaration),
    accountForGap: (statement) => accountForGap(store, statement, config.campaigns),
    close: () => db.destroy(),
  };
}
