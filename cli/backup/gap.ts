// Implements `surgegate gap`. A gap is what was granted or paid out between a backup and its
// restore. The books and the audit desk each track their own.
import { existsSync } from "node:fs";
import { SurgegateError } from "../../contracts/errors.ts";
import type { GapApproval } from "../../contracts/restores.ts";
import { type Books, type BooksRestore, openBooks, sqliteFile } from "../../budget/ledger/index.ts";
import {
  accountForPayoutGap,
  declareDeskRestore,
  reconcilePaths,
  type PayoutGap,
  reviewPayoutGap,
} from "../../reconcile/index.ts";
import type { Installation } from "../installation.ts";

type GapContext = Pick<Installation, "loaded" | "dataDir" | "secrets">;

export interface Gaps {
  /** Whether any reward or payout is on hold. */
  isOpen: boolean;
  /** Each is absent if the installation has no such store. Restores are listed oldest first. */
  books?: { restores: BooksRestore[]; currencies: Record<string, string> };
  payouts?: PayoutGap;
}

function hasBooks({ loaded, dataDir }: GapContext): boolean {
  return loaded.config.database !== undefined || existsSync(sqliteFile(dataDir));
}

function hasDesk({ loaded, dataDir }: GapContext): boolean {
  return loaded.config.reconcile !== undefined && existsSync(reconcilePaths(dataDir).desk);
}

async function withBooks<Result>(
  context: GapContext,
  work: (books: Books) => Promise<Result>,
): Promise<Result> {
  const books = await openBooks({ ...context, config: context.loaded.config });
  return work(books).finally(() => books.close());
}

function readBooksGap(context: GapContext): Promise<NonNullable<Gaps["books"]>> {
  return withBooks(context, async (books) => {
    const rows = await books.db
      .selectFrom("ledger_campaigns")
      .select(["name", "currency"])
      .execute();
    const currencies = Object.fromEntries(rows.map(({ name, currency }) => [name, currency]));
    return { restores: await books.restores(), currencies };
  });
}

const isOpenInBooks = ({ books }: Pick<Gaps, "books">): boolean =>
  books?.restores.slice(-1).some(({ closedAtMs }) => closedAtMs === undefined) ?? false;

/** With `skipsServer`, books that are on a database server are not read. */
export async function readGaps(context: GapContext, { skipsServer = false } = {}): Promise<Gaps> {
  const readsBooks =
    hasBooks(context) && !(skipsServer && context.loaded.config.database !== undefined);
  const books = readsBooks ? await readBooksGap(context) : undefined;
  const payouts = hasDesk(context) ? await reviewPayoutGap(context) : undefined;
  return { isOpen: isOpenInBooks({ books }) || payouts?.needs !== undefined, books, payouts };
}

export async function declareGaps(
  context: GapContext,
  by: string,
  only?: "books" | "payouts",
): Promise<void> {
  const ofBooks = only !== "payouts" && hasBooks(context);
  const ofDesk = only !== "books" && hasDesk(context);
  if (!ofBooks && !ofDesk) {
    throw new SurgegateError(
      "no_data",
      `${context.dataDir} holds no ${only ?? "books and no desk"} to protect; check --data`,
    );
  }
  const declaration = { cause: "declared", by } as const;
  if (ofBooks) await withBooks(context, (books) => books.declareRestore(declaration));
  if (ofDesk) await declareDeskRestore(context.dataDir, declaration);
}

export interface Statement extends GapApproval {
  events?: string;
  granted: Record<string, number>;
  paused: string[];
  payouts: string[];
  paidThrough?: string;
  nothingLost: boolean;
}

/**
 * Closes the two gaps separately, so that missing evidence for one does not block the other.
 * Returns the reasons for any that was refused.
 */
export async function closeGaps(
  context: GapContext,
  statement: Statement,
): Promise<SurgegateError[]> {
  const gaps = await readGaps(context);
  if (!gaps.isOpen) {
    throw new SurgegateError("no_gap", "no gap is open, so the statement was not recorded");
  }
  const { by, reason, events, granted, paused, payouts, paidThrough, nothingLost } = statement;
  const refusals: SurgegateError[] = [];
  const noteRefusal = (error: unknown): void => {
    if (!(error instanceof SurgegateError)) throw error;
    refusals.push(error);
  };

  // Closing cannot be undone, so options for only one of the two leave the other open.
  const namesBooks = events !== undefined || Object.keys(granted).length + paused.length > 0;
  const namesPayouts = payouts.length > 0 || paidThrough !== undefined;
  const isAboutBoth = nothingLost || namesBooks === namesPayouts;
  // A statement about the books that the ledger has yet to act on is replaced only by new figures.
  const isStated = gaps.books?.restores.at(-1)?.statement !== undefined;
  if (isOpenInBooks(gaps) && (namesBooks || (isAboutBoth && !isStated))) {
    const account = { by, reason, eventsFile: events, granted, paused, nothingLost };
    await withBooks(context, (books) => books.accountForGap(account)).catch(noteRefusal);
  }
  if (gaps.payouts?.needs !== undefined && (namesPayouts || isAboutBoth)) {
    const account = { by, reason, folders: payouts, paidThrough, nothingLost };
    await accountForPayoutGap(context, account).catch(noteRefusal);
  }
  return refusals;
}
