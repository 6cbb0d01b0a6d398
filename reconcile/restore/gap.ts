// The functions that the `restore` and `gap` commands call to declare and close the desk's gap.
import { SurgegateError } from "../../contracts/errors.ts";
import type { RestoreDeclaration } from "../../contracts/restores.ts";
import type { LoadedConfig } from "../../service/service.ts";
import { openDeskDatabase } from "../desk/database.ts";
import { createReconcileFolder, payoutFolderOf, takeRunLock } from "../data-folder.ts";
import {
  allRestores,
  declareRestore,
  type DeskRestore,
  declareRestoreIfCopied,
  unclosedRestore,
} from "../desk/restores.ts";
import {
  closeGapFromPayoutFolder,
  closeGapByStatement,
  type GapContext,
  type PayoutStatement,
} from "./close-gap.ts";

export interface DeskOptions {
  loaded: LoadedConfig;
  dataDir: string;
}

export interface PayoutGap {
  /** The desk's restores, oldest first. Only the last can have an open gap. */
  restores: DeskRestore[];
  /** Why the last restore's gap is still open. */
  needs?: string | undefined;
}

/** Holds the run lock until `cleanUp` is disposed of. */
async function openGapContext(
  { loaded, dataDir }: DeskOptions,
  cleanUp: AsyncDisposableStack,
): Promise<GapContext> {
  const { reconcile: config } = loaded.config;
  if (config === undefined) {
    throw new SurgegateError(
      "bad_config",
      `${dataDir} has a desk, but the config has no reconcile section`,
    );
  }
  const paths = createReconcileFolder(dataDir);
  cleanUp.use(takeRunLock(paths));
  const db = cleanUp.use(await openDeskDatabase(paths.desk));
  await declareRestoreIfCopied(db, paths.desk);
  return { db, config, payoutFolder: payoutFolderOf(loaded, paths) };
}

/** Opens a gap in the desk of this data folder, which is created if there is none. */
export async function declareDeskRestore(
  dataDir: string,
  declaration: RestoreDeclaration,
): Promise<void> {
  const paths = createReconcileFolder(dataDir);
  using _lock = takeRunLock(paths);
  await using db = await openDeskDatabase(paths.desk);
  await declareRestoreIfCopied(db, paths.desk);
  await declareRestore(db, declaration);
}

/** Closes an open gap if the payouts folder accounts for it, as the next run would. */
export async function reviewPayoutGap(options: DeskOptions): Promise<PayoutGap> {
  const { desk } = createReconcileFolder(options.dataDir);
  await using db = await openDeskDatabase(desk);
  await declareRestoreIfCopied(db, desk);
  // The lock is taken only if a gap is open. Otherwise a run may be holding it.
  if ((await unclosedRestore(db)) === undefined) return { restores: await allRestores(db) };

  await using cleanUp = new AsyncDisposableStack();
  const context = await openGapContext(options, cleanUp);
  const restore = await unclosedRestore(context.db);
  const needs = restore && (await closeGapFromPayoutFolder(context, restore));
  return { restores: await allRestores(context.db), needs };
}

export async function accountForPayoutGap(
  options: DeskOptions,
  statement: PayoutStatement,
): Promise<void> {
  await using cleanUp = new AsyncDisposableStack();
  const context = await openGapContext(options, cleanUp);
  const restore = await unclosedRestore(context.db);
  if (restore !== undefined) await closeGapByStatement(context, restore, statement);
}
