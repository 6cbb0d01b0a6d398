// Services share a data folder, and a restore needs it alone. The lock is SQLite's, because the system
// releases it when its holder dies, and it works between containers that share a volume.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { SurgegateError } from "../contracts/errors.ts";

const SQLITE_BUSY = 5;

const isBusy = (error: unknown): boolean => (error as { errcode?: number }).errcode === SQLITE_BUSY;

/**
 * This file exists while a restore replaces the data, and remains if the restore is interrupted.
 */
export const restoreMarkerIn = (dataDir: string): string => join(dataDir, "restore-in-progress");

function takeLock(dataDir: string, statement: string): Disposable {
  const lock = new DatabaseSync(join(dataDir, "services.lock"));
  try {
    lock.exec(statement);
    return lock;
  } catch (error) {
    lock.close();
    throw error;
  }
}

/** Keeps a restore out of the folder until the result is disposed of. */
export function shareDataFolder(dataDir: string): Disposable {
  const restoring = new SurgegateError(
    "restore_in_progress",
    `a restore into ${dataDir} has not finished. Wait for it, or run "surgegate restore" again.`,
  );
  if (existsSync(restoreMarkerIn(dataDir))) throw restoring;
  try {
    return takeLock(dataDir, "BEGIN; SELECT count(*) FROM sqlite_schema");
  } catch (error) {
    if (isBusy(error)) throw restoring;
    // A service that stores nothing may have a read-only folder, where there is nothing to restore.
    return new DisposableStack();
  }
}

/** Keeps every service out of the folder until the result is disposed of. */
export function takeDataFolderAlone(dataDir: string): Disposable {
  try {
    return takeLock(dataDir, "BEGIN EXCLUSIVE");
  } catch (error) {
    if (!isBusy(error)) throw error;
    const message = `a service or another command is running on ${dataDir}. Stop it first.`;
    throw new SurgegateError("data_folder_in_use", message);
  }
}
