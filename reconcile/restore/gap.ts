// The desk's side of a restore, for commands.
import { SurgegateError } from "../../contracts/errors.ts";
import type { RestoreDeclaration } from "../../contracts/restores.ts";
import type { LoadedConfig } from "../../service/service.ts";
import { DeskDatabase } from "../desk/database.ts";
import { makeHome, payoutFolderOf, takeLock } from "../desk/home.ts";
import {
  allRestores,
  declareRestore,
  type DeskRestore,
  noticeCopy,
  openRestore,
} from "../desk/restores.ts";
import {
  closeGapByItself,
  closeGapByStatement,
  type GapPlace,
  type PayoutsAccount,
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
function openPlace({ loaded, dataDir }: DeskOptions, cleanUp: DisposableStack): GapPlace {
  const { reconcile: config } = loaded.config;
  if (config === undefined) {
    throw new SurgegateError(
      "bad_config",
      `${dataDir} has a desk, but the config has no reconcile section`,
    );
  }
  const home = makeHome(dataDir);
  cleanUp.use(takeLock(home));
  const db = cleanUp.use(new DeskDatabase(home.desk));
  noticeCopy(db, home.desk);
  return { db, config, payoutFolder: payoutFolderOf(loaded, home) };
}

/** Opens a gap in the desk of this data folder, which is created if there is none. */
export function declareDeskRestore(dataDir: string, declaration: RestoreDeclaration): void {
  const home = makeHome(dataDir);
  using _lock = takeLock(home);
  using db = new DeskDatabase(home.desk);
  noticeCopy(db, home.desk);
  declareRestore(db, declaration);
}

/** Closes an open gap if the payouts folder accounts for it, as the next run would. */
export async function reviewPayoutGap(options: DeskOptions): Promise<PayoutGap> {
  const { desk } = makeHome(options.dataDir);
  using db = new DeskDatabase(desk);
  noticeCopy(db, desk);
  // With no gap open, a run may be holding the lock.
  if (openRestore(db) === undefined) return { restores: allRestores(db) };

  using cleanUp = new DisposableStack();
  const place = openPlace(options, cleanUp);
  const restore = openRestore(place.db);
  const needs = restore && (await closeGapByItself(place, restore));
  return { restores: allRestores(place.db), needs };
}

export async function accountForPayoutGap(
  options: DeskOptions,
  account: PayoutsAccount,
): Promise<void> {
  using cleanUp = new DisposableStack();
  const place = openPlace(options, cleanUp);
  const restore = openRestore(place.db);
  if (restore !== undefined) await closeGapByStatement(place, restore, account);
}
