// Opens the desk, the lake and the folders that a run works with. A dry run gets a temporary copy
// of the desk, and writes only to temporary folders.
import { existsSync } from "node:fs";
import { mkdir, mkdtempDisposable, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { sql } from "kysely";
import type { ReconcileConfig } from "../../contracts/config/reconcile.ts";
import { SurgegateError } from "../../contracts/errors.ts";
import { type Books, openBooks, sqliteFile } from "../../budget/ledger/index.ts";
import type { Secrets } from "../../service/secrets.ts";
import type { LoadedConfig } from "../../service/service.ts";
import type { Day } from "../days.ts";
import { type DeskDatabase, openDeskDatabase } from "../desk/database.ts";
import {
  type ReconcilePaths,
  reconcilePaths,
  createReconcileFolder,
  payoutFolderOf,
  takeRunLock,
} from "../data-folder.ts";
import { declareRestoreIfCopied } from "../desk/restores.ts";
import type { DuckDb } from "../duckdb.ts";
import { openLake, withoutWriting } from "../lake/open.ts";
import type { Lake } from "../lake/lake.ts";

export interface RunOptions {
  loaded: LoadedConfig;
  dataDir: string;
  secrets: Secrets;
  dryRun?: boolean;
  /** True if a person named the day, which allows paying for days before the desk's first run. */
  mayPayBacklog?: boolean;
  /** Replaces the reports folder in `dataDir`. Each run writes to its own subfolder. */
  reportsFolder?: string;
  nowMs?: () => number;
  signal?: AbortSignal;
  /** Called with a description of each step before it starts. */
  onProgress?: (doing: string) => void;
}

export interface ReconcileContext extends RunOptions {
  config: ReconcileConfig;
  dryRun: boolean;
  nowMs: () => number;
  onProgress: (doing: string) => void;
  db: DeskDatabase;
  lake: Lake;
  /** Opens the ledger's books at the first call. */
  books: () => Promise<Books>;
  scratch: string;
  payoutFolder: string;
  /**
   * The real payouts folder. It differs from `payoutFolder` only in a dry run, which only reads it.
   */
  livePayoutFolder: string;
  reportsFolder: string;
}

/** The context of one run, from reading its files until its commit. */
export interface RunContext extends ReconcileContext {
  id: number;
  day: Day;
  /** The run's folder in the lake. */
  folder: string;
  duckdb: DuckDb;
}

function reconcileConfig({ config: { reconcile } }: LoadedConfig): ReconcileConfig {
  const sources = Object.values(reconcile?.sources ?? {});
  if (reconcile !== undefined && sources.some(({ side }) => side === "platform")) return reconcile;
  const message =
    "reconcile.sources needs a source with side: platform; see docs/guides/reconciliation.md";
  throw new SurgegateError("bad_config", message);
}

/**
 * Refuses a data folder with no ledger, because reversals in new books would never reach the
 * platform.
 */
function checkLedgerIsHere({ loaded: { config }, dataDir }: RunOptions): void {
  const hasLedger = Object.keys(config.campaigns).length > 0 && config.database === undefined;
  if (!hasLedger || existsSync(sqliteFile(dataDir))) return;
  const message = `the ledger's books are not in ${dataDir}: give --data the ledger's folder, or set database.url`;
  throw new SurgegateError("no_ledger", message);
}

async function pathsForDryRun(
  real: ReconcilePaths,
  cleanUp: AsyncDisposableStack,
): Promise<ReconcilePaths> {
  const temporary = cleanUp.use(await mkdtempDisposable(join(tmpdir(), "surgegate-dry-run-")));
  const paths = createReconcileFolder(temporary.path);
  if (existsSync(real.desk)) {
    await using desk = await openDeskDatabase(real.desk);
    await declareRestoreIfCopied(desk, real.desk);
    await sql`VACUUM INTO ${paths.desk}`.execute(desk);
  }
  return paths;
}

/** Holds the run lock until `cleanUp` is disposed of. */
export async function openContext(
  options: RunOptions,
  cleanUp: AsyncDisposableStack,
): Promise<ReconcileContext> {
  const {
    loaded,
    dataDir,
    secrets,
    dryRun = false,
    nowMs = Date.now,
    onProgress = () => {},
  } = options;
  const config = reconcileConfig(loaded);
  checkLedgerIsHere(options);
  const real = reconcilePaths(dataDir);
  const realLake = cleanUp.use(await openLake(config, loaded.directory, real.lake, secrets));
  const paths = dryRun ? await pathsForDryRun(real, cleanUp) : createReconcileFolder(dataDir);
  cleanUp.use(takeRunLock(paths));

  // The scratch folder holds decrypted records, so it is removed after the run, and after a crash
  // too.
  const removeScratch = (): Promise<void> => rm(paths.scratch, { recursive: true, force: true });
  await removeScratch();
  await mkdir(paths.scratch, { mode: 0o700 });
  cleanUp.defer(removeScratch);

  let opened: Books | undefined;
  cleanUp.defer(() => opened?.close());
  const db = cleanUp.use(await openDeskDatabase(paths.desk));
  await declareRestoreIfCopied(db, paths.desk);
  const livePayoutFolder = payoutFolderOf(loaded, real);
  return {
    ...options,
    config,
    dryRun,
    nowMs,
    onProgress,
    db,
    lake: dryRun ? withoutWriting(realLake, paths.lake) : realLake,
    books: async () => (opened ??= await openBooks({ config: loaded.config, dataDir, secrets })),
    scratch: paths.scratch,
    payoutFolder: dryRun ? paths.payouts : livePayoutFolder,
    livePayoutFolder,
    reportsFolder: options.reportsFolder ?? paths.reports,
  };
}
