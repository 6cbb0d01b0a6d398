// Copies a data folder while its services run. The audit desk and the list of the lake's files are
// taken between two reconciliation runs. The books are copied after the desk, so that they contain
// every reversal that the desk has posted.
import { existsSync } from "node:fs";
import { copyFile, mkdtempDisposable, open, readdir, stat } from "node:fs/promises";
import { basename, dirname, isAbsolute, join, relative, resolve } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf, SurgegateError } from "../../contracts/errors.ts";
import { sqliteFile } from "../../budget/ledger/index.ts";
import {
  type ReconcilePaths,
  reconcilePaths,
  lakeFolderOf,
  takeRunLock,
} from "../../reconcile/index.ts";
import { type ConfigFiles, loadConfig } from "../../service/config/load.ts";
import { refuseStaleWal } from "../../service/copied-database.ts";
import { shareDataFolder } from "../../service/data-folder-lock.ts";
import type { LoadedConfig } from "../../service/service.ts";
import { type Contents, writeArchive } from "./archive.ts";
import { ADMITTER_FILES, BACKUP_FORMAT, ENTRIES, type Manifest } from "./manifest.ts";
import {
  filesNamedBy,
  type NeededSecret,
  secretsNeededBy,
  type StoreLeftOut,
  storesLeftOut,
} from "./requirements.ts";

const LOCK_RETRY_MS = 250;
const GZIP_MAGIC = Buffer.from([0x1f, 0x8b]);

export interface BackupOptions extends ConfigFiles {
  data: string;
  signal: AbortSignal;
  /** Called once if a reconciliation run has to end first. */
  onWait: () => void;
}

export interface BackupResult {
  file: string;
  createdAt: string;
  bytes: number;
  holds: string[];
  leftOut: StoreLeftOut[];
  /** Files that the config names and that do not exist. */
  missingFiles: string[];
  secrets: NeededSecret[];
}

/** Copies a database in one read transaction, which blocks no writer. It does not migrate it. */
function snapshotDatabase(source: string, target: string): string {
  refuseStaleWal(source);
  using database = new DatabaseSync(source, { readOnly: true, timeout: 30_000 });
  database.prepare("VACUUM INTO ?").run(target);
  return target;
}

async function filesUnder(folder: string | undefined): Promise<string[]> {
  if (folder === undefined || !existsSync(folder)) return [];
  const found = await readdir(folder, { recursive: true, withFileTypes: true });
  return found
    .filter((it) => it.isFile())
    .map((it) => relative(folder, join(it.parentPath, it.name)));
}

async function waitForRunLock(
  paths: ReconcilePaths,
  { onWait, signal }: BackupOptions,
): Promise<Disposable> {
  for (let tries = 0; ; tries++) {
    try {
      return takeRunLock(paths);
    } catch (error) {
      if (!(error instanceof SurgegateError) || error.code !== "run_in_progress") throw error;
      if (tries === 0) onWait();
      await sleep(LOCK_RETRY_MS, undefined, { signal });
    }
  }
}

async function reconcileContents(
  loaded: LoadedConfig,
  options: BackupOptions,
  scratch: string,
): Promise<Contents> {
  const paths = reconcilePaths(options.data);
  const contents: Contents = new Map();
  if (!existsSync(paths.desk)) return contents;
  using _lock = await waitForRunLock(paths, options);
  contents.set(ENTRIES.desk, snapshotDatabase(paths.desk, join(scratch, "desk.sqlite")));

  // No later run changes these files, so they can be read after the lock is released.
  const lake = lakeFolderOf(loaded, paths);
  for (const name of await filesUnder(lake)) {
    if (name.endsWith(".enc")) contents.set(`${ENTRIES.lake}/${name}`, join(lake ?? "", name));
  }
  for (const name of await filesUnder(paths.reports)) {
    contents.set(`${ENTRIES.reports}/${name}`, join(paths.reports, name));
  }

  // The job that sends payout files to the bank may remove one at any moment.
  for (const path of await filesUnder(paths.payouts)) {
    if (basename(path).startsWith(".")) continue;
    const copy = join(scratch, `payout-${contents.size}`);
    try {
      await copyFile(join(paths.payouts, path), copy);
      // The prefix stops a job that collects `payout-*` from sending a restored copy again.
      contents.set(`${ENTRIES.uncollected}/copy-of-${basename(path)}`, copy);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "ENOENT") throw error;
    }
  }
  return contents;
}

type ConfigEntries = Pick<Manifest, "config" | "overlay" | "namedFiles"> & {
  missingFiles: string[];
};

function addConfig(
  contents: Contents,
  { config, directory }: LoadedConfig,
  files: ConfigFiles,
): ConfigEntries {
  const namedFiles: string[] = [];
  const add = (path: string): string => {
    const inner = relative(directory, path);
    const isOutside = inner.startsWith("../") || isAbsolute(inner);
    const entry = `${ENTRIES.config}/${isOutside ? `outside${resolve(path)}` : inner}`;
    contents.set(entry, path);
    return entry;
  };
  const named = filesNamedBy(config).map((path) => resolve(directory, path));
  for (const path of named.filter((it) => existsSync(it))) {
    const inner = relative(directory, path);
    if (add(path) === `${ENTRIES.config}/${inner}`) namedFiles.push(inner);
  }
  return {
    config: add(resolve(files.config)),
    overlay: files.overlay === undefined ? undefined : add(resolve(files.overlay)),
    namedFiles,
    missingFiles: named.filter((path) => !existsSync(path)),
  };
}

function partsAmong(entries: string[]): string[] {
  const { books, desk, lake, reports, config } = ENTRIES;
  const prefixes = { books, desk, lake, reports, "admitter files": "data/admitter", config };
  return Object.entries(prefixes)
    .filter(([, prefix]) => entries.some((name) => name.startsWith(prefix)))
    .map(([part]) => part);
}

async function writeBackup(
  file: string,
  loaded: LoadedConfig,
  options: BackupOptions,
): Promise<BackupResult> {
  const { data } = options;
  using _lock = shareDataFolder(data);
  const createdAt = new Date().toISOString();
  await using scratch = await mkdtempDisposable(join(dirname(file), ".surgegate-backup-"));
  const contents = await reconcileContents(loaded, options, scratch.path);
  if (loaded.config.database === undefined && existsSync(sqliteFile(data))) {
    const copy = snapshotDatabase(sqliteFile(data), join(scratch.path, "ledger.sqlite"));
    contents.set(ENTRIES.books, copy);
  }
  const admitterFiles = ADMITTER_FILES.filter((name) => existsSync(join(data, name)));
  for (const name of admitterFiles) contents.set(`data/${name}`, join(data, name));
  const history = join(data, basename(ENTRIES.history));
  if (existsSync(history)) {
    contents.set(ENTRIES.history, snapshotDatabase(history, join(scratch.path, "history.sqlite")));
  }
  if (contents.size === 0 && loaded.config.database === undefined) {
    throw new SurgegateError(
      "no_data",
      `${data} holds no books, desk or admitter files; check --data`,
    );
  }

  const { missingFiles, ...ofConfig } = addConfig(contents, loaded, options);
  const entries = [...contents.keys()];
  const manifest: Manifest = { format: BACKUP_FORMAT, createdAt, entries, ...ofConfig };
  await writeArchive(file, manifest, contents, options.signal);
  return {
    file,
    createdAt,
    bytes: (await stat(file)).size,
    holds: partsAmong(entries),
    leftOut: storesLeftOut(loaded.config),
    missingFiles,
    secrets: secretsNeededBy(loaded.config),
  };
}

export async function backUp(file: string, options: BackupOptions): Promise<BackupResult> {
  const loaded = await loadConfig(options);
  if (!existsSync(options.data)) {
    throw new SurgegateError("no_data", `there is no data folder ${options.data}; check --data`);
  }
  try {
    await refuseToOverwrite(file);
    return await writeBackup(file, loaded, options);
  } catch (cause) {
    if (cause instanceof SurgegateError) throw cause;
    throw new SurgegateError("backup_failed", `${file} was not written: ${messageOf(cause)}`, {
      cause,
    });
  }
}

/**
 * An earlier backup may be replaced, but a mistyped name must not overwrite the config or the
 * books.
 */
async function refuseToOverwrite(file: string): Promise<void> {
  if (!existsSync(file) || (await stat(file)).size === 0) return;
  await using handle = await open(file);
  const { buffer } = await handle.read(Buffer.alloc(GZIP_MAGIC.length));
  if (buffer.equals(GZIP_MAGIC)) return;
  throw new SurgegateError(
    "not_a_backup",
    `${file} exists and is not a backup; choose another name`,
  );
}
