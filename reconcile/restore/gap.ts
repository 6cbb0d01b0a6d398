// The desk's side of a restore, for commands.
import { SurgegateError } from "../../contracts/errors.ts";
import type { RestoreDeclaration } from "../../contracts/restores.ts";
import type { LoadedConfig } from "../../service/service.ts";
import { DeskDatabase } from "../desk/database.ts";
import { createReconcileFolder, payoutFolderOf, takeRunLock } from "../data-folder.ts";
import {
  allRestores,
  declareRestore,
  type DeskRestore,
  declareRestoreIfCopied,
  openRestore,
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
  /** Oldest first. Only the last can be open. */
  restores: DeskRestore[];
  /** Why the last is still open. */
  needs?: string | undefined;
}

/** Holds the run lock until `cleanUp` is disposed of. */
function openGapContext({ loaded, dataDir }: DeskOptions, cleanUp: DisposableStack): GapContext {
  const { reconcile: config } = loaded.config;
  if (config === undefined) {
    throw new SurgegateError(
      "bad_config",
      `${dataDir} has a desk, but the config has no reconcile section`,
    );
  }
  const paths = createReconcileFolder(dataDir);
  cleanUp.use(takeRunLock(paths));
  const db = cleanUp.use(new DeskDatabase(paths.desk));
  declareRestoreIfCopied(db, paths.desk);
  return { db, config, payoutFolder: payoutFolderOf(loaded, paths) };
}

/** Opens a gap in the desk of this data folder, which is created if there is none. */
export function declareDeskRestore(dataDir: string, declaration: RestoreDeclaration): void {
  const paths = createReconcileFolder(dataDir);
  using _lock = takeRunLock(paths);
  using db = new DeskDatabase(paths.desk);
  declareRestoreIfCopied(db, paths.desk);
  declareRestore(db, declaration);
}

/** Closes an open gap if the payouts folder accounts for it, as the next run would. */
export async function reviewPayoutGap(options: DeskOptions): Promise<PayoutGap> {
  const { desk } = createReconcileFolder(options.dataDir);
  using db = new DeskDatabase(desk);
  declareRestoreIfCopied(db, desk);
  // With no gap open, a run may be holding the lock.
  if (openRestore(db) === undefined) return { restores: allRestores(db) };

  using cleanUp = new DisposableStack();
  const context = openGapContext(options, cleanUp);
  const restore = openRestore(context.db);
  const needs = restore && (await closeGapFromPayoutFolder(context, restore));
  return { restores: allRestores(context.db), needs };
}

export async function accountForPayoutGap(
  options: DeskOptions,
  statement: PayoutStatement,
): Promise<void> {
  using cleanUp = new DisposableStack();
  const context = openGapContext(options, cleanUp);
  const restore = openRestore(context.db);
  if (restore !== undefined) await closeGapByStatement(context, restore, statement);
}
