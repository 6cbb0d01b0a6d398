// The paths that reconciliation uses in the data folder, and the lock that allows one writer at a
// time.
import { mkdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { SurgegateError } from "../contracts/errors.ts";
import type { LoadedConfig } from "../service/service.ts";

const SQLITE_BUSY = 5;

export interface ReconcilePaths {
  folder: string;
  desk: string;
  lake: string;
  payouts: string;
  reports: string;
  scratch: string;
}

export function reconcilePaths(dataDir: string): ReconcilePaths {
  const folder = resolve(dataDir, "reconcile");
  const [desk, lake, payouts] = [
    join(folder, "desk.sqlite"),
    join(folder, "lake"),
    join(folder, "payouts"),
  ];
  return {
    folder,
    desk,
    lake,
    payouts,
    reports: join(folder, "reports"),
    scratch: join(folder, "scratch"),
  };
}

export function payoutFolderOf({ config, directory }: LoadedConfig, paths: ReconcilePaths): string {
  const folder = config.reconcile?.payouts.folder;
  return folder === undefined ? paths.payouts : resolve(directory, folder);
}

/** Returns undefined if the lake is in S3. */
export function lakeFolderOf(
  { config, directory }: LoadedConfig,
  paths: ReconcilePaths,
): string | undefined {
  const { folder, s3 } = config.reconcile?.lake ?? {};
  if (s3 !== undefined) return undefined;
  return folder === undefined ? paths.lake : resolve(directory, folder);
}

export function createReconcileFolder(dataDir: string): ReconcilePaths {
  const paths = reconcilePaths(dataDir);
  mkdirSync(paths.folder, { recursive: true, mode: 0o700 });
  return paths;
}

/**
 * Takes the lock, or throws `run_in_progress`. It is an SQLite file lock, which the operating
 * system releases when its holder dies, so a crash leaves no stale lock.
 */
export function takeRunLock(paths: ReconcilePaths): Disposable {
  const lock = new DatabaseSync(join(paths.folder, "run.lock"));
  try {
    lock.exec("BEGIN IMMEDIATE");
    return lock;
  } catch (error) {
    lock.close();
    if ((error as { errcode?: number }).errcode !== SQLITE_BUSY) throw error;
    throw new SurgegateError(
      "run_in_progress",
      "a run is in progress; try again when it has ended",
    );
  }
}
