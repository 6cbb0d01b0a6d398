// A restore's gap in the books and in the desk together, as `surgegate gap` shows and closes it.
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

type Place = Pick<Installation, "loaded" | "dataDir" | "secrets">;

export interface Gaps {
  /** Whether anything is held. */
  isOpen: boolean;
  /** Each is absent if the installation has no such store. Restores are listed oldest first. */
  books?: { restores: BooksRestore[]; currencies: Record<string, string> };
  payouts?: PayoutGap;
}

function hasBooks({ loaded, dataDir }: Place): boolean {
  return loaded.config.database !== undefined || existsSync(sqliteFile(dataDir));
}

function hasDesk({ loaded, dataDir }: Place): boolean {
  return loaded.config.reconcile !== undefined && existsSync(reconcilePaths(dataDir).desk);
}

async function withBooks<Result>(
  place: Place,
  work: (books: Books) => Promise<Result>,
): Promise<Result> {
  const books = await openBooks({ ...place, config: place.loaded.config });
  return work(books).finally(() => books.close());
}

function readBooksGap(place: Place): Promise<NonNullable<Gaps["books"]>> {
  return withBooks(place, async (books) => {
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

/** With `skipsServer`, books in MySQL are not asked. */
export async function readGaps(place: Place, { skipsServer = false } = {}): Promise<Gaps> {
  const readsBooks =
    hasBooks(place) && !(skipsServer && place.loaded.config.database !== undefined);
  const books = readsBooks ? await readBooksGap(place) : undefined;
  const payouts = hasDesk(place) ? await reviewPayoutGap(place) : undefined;
  return { isOpen: isOpenInBooks({ books }) || payouts?.needs !== undefined, books, payouts };
}

export async function declareGaps(
  place: Place,
  by: string,
  only?: "books" | "payouts",
): Promise<void> {
  const [ofBooks, ofDesk] = [
    only !== "payouts" && hasBooks(place),
    only !== "books" && hasDesk(place),
  ];
  if (!ofBooks && !ofDesk) {
    throw new SurgegateError(
      "no_data",
      `${place.dataDir} holds no ${only ?? "books and no desk"} to protect; check --data`,
    );
  }
  const declaration = { cause: "declared", by } as const;
  if (ofBooks) await withBooks(place, (books) => books.declareRestore(declaration));
  if (ofDesk) declareDeskRestore(place.dataDir, declaration);
}

export interface Statement extends GapApproval {
  events?: string;
  granted: Record<string, number>;
  paused: string[];
  payouts: string[];
  paidThrough?: string;
  nothingLost: boolean;
}

/** The books and the desk are closed apart, so that what one lacks does not hold up the other. */
export async function closeGaps(place: Place, statement: Statement): Promise<SurgegateError[]> {
  const gaps = await readGaps(place);
  if (!gaps.isOpen)
    throw new SurgegateError("no_gap", "no gap is open, so the statement was not recorded");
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
    await withBooks(place, (books) => books.accountForGap(account)).catch(noteRefusal);
  }
  if (gaps.payouts?.needs !== undefined && (namesPayouts || isAboutBoth)) {
    const account = { by, reason, folders: payouts, paidThrough, nothingLost };
    await accountForPayoutGap(place, account).catch(noteRefusal);
  }
  return refusals;
}
