// Puts a backup's stores into a data folder, and moves aside the ones that they replace. The
// payouts folder and the local stack's Redis are left alone, because they show what happened after
// the backup.
import { existsSync } from "node:fs";
import { cp, mkdir, mkdtempDisposable, rename, rm, writeFile } from "node:fs/promises";
import { dirname, join, relative, resolve } from "node:path";
import type { RestoreDeclaration } from "../../contracts/restores.ts";
import { isRedisKept, lockDataFolder, redisFolder } from "../../tools/stack/data-folder.ts";
import { openBooks, sqliteFile } from "../../budget/ledger/index.ts";
import {
  declareDeskRestore,
  flushToDisk,
  reconcilePaths,
  lakeFolderOf,
  takeRunLock,
} from "../../reconcile/index.ts";
import { type ConfigFiles, loadConfig } from "../../service/config/load.ts";
import { originFileOf } from "../../service/copied-database.ts";
import { restoreMarkerIn, takeDataFolderAlone } from "../../service/data-folder-lock.ts";
import type { LoadedConfig } from "../../service/service.ts";
import { readArchive } from "./archive.ts";
import { checkDatabases } from "./check-databases.ts";
import { ADMITTER_FILES, ENTRIES, type Manifest } from "./manifest.ts";

export interface RestoreOptions extends ConfigFiles {
  data: string;
  by: string;
}

export interface RestoreResult {
  createdAt: string;
  loaded: LoadedConfig;
  /** Holds `replaced/`, the backup's `config/` and its `uncollected-payouts/`. */
  folder: string;
  hasReplaced: boolean;
  hasUncollected: boolean;
  /** Config files that were missing and have been put back. */
  configWritten: string[];
}

const ADD_MISSING = { recursive: true, force: false } as const;

function sqliteFilesOf(database: string): string[] {
  return [database, `${database}-wal`, `${database}-shm`, originFileOf(database)];
}

/** A config that is in place stays in force, since its budgets may be newer than the backup's. */
async function configInForce(
  manifest: Manifest,
  extracted: string,
  files: ConfigFiles,
): Promise<LoadedConfig> {
  const present = (path: string, entry: string | undefined): string =>
    existsSync(path) || entry === undefined ? path : join(extracted, entry);
  const config = present(files.config, manifest.config);
  const overlay = files.overlay && present(files.overlay, manifest.overlay);
  return { ...(await loadConfig({ config, overlay })), directory: dirname(resolve(files.config)) };
}

async function putMissingConfigBack(
  manifest: Manifest,
  extracted: string,
  files: ConfigFiles,
): Promise<string[]> {
  const wanted = [
    [files.config, manifest.config],
    [files.overlay, manifest.overlay],
    ...manifest.namedFiles.map((name) => [
      join(dirname(files.config), name),
      `${ENTRIES.config}/${name}`,
    ]),
  ];
  const written: string[] = [];
  for (const [path, entry] of wanted) {
    if (path === undefined || entry === undefined || existsSync(path)) continue;
    await cp(join(extracted, entry), path, ADD_MISSING);
    written.push(path);
  }
  return written;
}

/**
 * Records the restore inside the extracted stores before they are moved into place, so that no
 * service can use them unprotected. Returns the paths in the data folder that they will replace.
 */
async function prepareStores(
  staged: string,
  loaded: LoadedConfig,
  data: string,
  declaration: RestoreDeclaration,
): Promise<string[]> {
  const { campaigns, database, reconcile, redis } = loaded.config;
  const stagedPaths = reconcilePaths(staged);
  const paths = reconcilePaths(data);
  const hasBooks = existsSync(sqliteFile(staged));
  const hasDesk = existsSync(stagedPaths.desk);
  const replaced = ADMITTER_FILES.filter((name) => existsSync(join(staged, name))).map((name) =>
    join(data, name),
  );
  const history = relative("data", ENTRIES.history);
  if (existsSync(join(staged, history))) replaced.push(...sqliteFilesOf(join(data, history)));

  // A configured store that is in neither the backup nor the folder may have been created, used and
  // lost since the backup. It is therefore created with an open gap.
  const isAdmittersFolder = !hasBooks && !hasDesk && database === undefined;
  const lacksBooks =
    database === undefined && Object.keys(campaigns).length > 0 && !existsSync(sqliteFile(data));
  const lacksDesk = reconcile !== undefined && !existsSync(paths.desk);
  if (hasBooks || (lacksBooks && !isAdmittersFolder)) {
    const books = await openBooks({ config: { campaigns }, dataDir: staged });
    const keepsRedis = redis === undefined && isRedisKept(data);
    await books
      .declareRestore({ ...declaration, isRedisKept: keepsRedis })
      .finally(() => books.close());
    replaced.push(...sqliteFilesOf(sqliteFile(data)));
  }
  if (hasDesk || (lacksDesk && !isAdmittersFolder)) {
    await declareDeskRestore(staged, declaration);
    replaced.push(...sqliteFilesOf(paths.desk), paths.lake, paths.reports);
  }
  return replaced;
}

async function move(from: string, to: string): Promise<void> {
  if (!existsSync(from)) return;
  await mkdir(dirname(to), { recursive: true, mode: 0o700 });
  await rename(from, to);
  await Promise.all([flushToDisk(dirname(from)), flushToDisk(dirname(to))]);
}

/**
 * Replaces `paths`. A marker file stops services from starting until that is done, even after a
 * crash.
 */
async function replaceStores(
  paths: string[],
  data: string,
  staged: string,
  replacedFolder: string,
): Promise<void> {
  await writeFile(restoreMarkerIn(data), "", { flush: true });
  await flushToDisk(data);
  for (const path of paths) await move(path, join(replacedFolder, relative(data, path)));
  for (const path of paths) await move(join(staged, relative(data, path)), path);
  await rm(restoreMarkerIn(data));
}

export async function restore(file: string, options: RestoreOptions): Promise<RestoreResult> {
  const { data, by } = options;
  await readArchive(file);
  using locks = new DisposableStack();
  await mkdir(data, { recursive: true, mode: 0o700 });
  locks.use(takeDataFolderAlone(data));
  locks.use(lockDataFolder(data));
  const paths = reconcilePaths(data);
  if (existsSync(paths.folder)) locks.use(takeRunLock(paths));

  await using scratch = await mkdtempDisposable(join(data, ".restoring-"));
  const extracted = scratch.path;
  const staged = join(scratch.path, "data");
  const manifest = await readArchive(file, extracted);
  const loaded = await configInForce(manifest, extracted, options);
  const { hasOtherBooks } = checkDatabases(file, staged, data);
  const declaration = { cause: "restore_command", by, backupAt: manifest.createdAt } as const;
  const replaced = await prepareStores(staged, loaded, data, declaration);
  // The ledger would refuse a Redis that other books loaded.
  if (hasOtherBooks) replaced.push(redisFolder(data));

  // A lake outside the data folder only gains files, so it keeps what later runs wrote.
  const lake = lakeFolderOf(loaded, paths);
  if (lake !== undefined && lake !== paths.lake && existsSync(reconcilePaths(staged).lake)) {
    await cp(reconcilePaths(staged).lake, lake, ADD_MISSING);
    await rm(reconcilePaths(staged).lake, { recursive: true });
  }
  const configWritten = await putMissingConfigBack(manifest, extracted, options);
  const folder = join(data, "restores", new Date().toISOString().replaceAll(":", ""));
  await replaceStores(replaced, data, staged, join(folder, "replaced"));
  for (const name of [ENTRIES.config, ENTRIES.uncollected]) {
    await move(join(extracted, name), join(folder, name));
  }
  return {
    createdAt: manifest.createdAt,
    loaded,
    folder,
    hasReplaced: existsSync(join(folder, "replaced")),
    hasUncollected: existsSync(join(folder, ENTRIES.uncollected)),
    configWritten,
  };
}
