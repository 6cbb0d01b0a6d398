// Reconciliation's place in the data folder, and the lock that lets one writer in at a time.
import { mkdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { SurgegateError } from "../../contracts/errors.ts";
import type { LoadedConfig } from "../../service/service.ts";

const SQLITE_BUSY = 5;

export interface Home {
  folder: string;
  desk: string;
  lake: string;
  payouts: string;
  reports: string;
  scratch: string;
}

export function homeIn(dataDir: string): Home {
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

export function payoutFolderOf({ config, directory }: LoadedConfig, home: Home): string {
  const folder = config.reconcile?.payouts.folder;
  return folder === undefined ? home.payouts : resolve(directory, folder);
}

/** Undefined for a lake in S3. */
export function lakeFolderOf({ config, directory }: LoadedConfig, home: Home): string | undefined {
  const { folder, s3 } = config.reconcile?.lake ?? {};
  if (s3 !== undefined) return undefined;
  return folder === undefined ? home.lake : resolve(directory, folder);
}

export function makeHome(dataDir: string): Home {
  const home = homeIn(dataDir);
  mkdirSync(home.folder, { recursive: true, mode: 0o700 });
  return home;
}

/** The operating system lets go of a file lock when its holder dies, so a crash leaves none behind. */
export function takeLock(home: Home): Disposable {
  const lock = new DatabaseSync(join(home.folder, "run.lock"));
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
