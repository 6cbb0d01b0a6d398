// Notices an SQLite file that was put in place by tar, cp or the like. A copy keeps a file's content
// and can keep its modification time, but the file system always gives it a new creation time.
import { randomUUID } from "node:crypto";
import { existsSync, readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { SurgegateError } from "../contracts/errors.ts";

/** The file beside `file` that records which file was the original. */
export const originFileOf = (file: string): string => `${file}.origin`;

/** Where the file system keeps no creation time, the inode number is the next best thing. */
function identityOf(file: string): string {
  const { birthtimeNs, ino } = statSync(file, { bigint: true });
  return String(birthtimeNs || ino);
}

/** `unmarked` is a file that `markAsOriginal` has never seen, such as one from release 0.1.0. */
export function originOf(file: string): "original" | "copy" | "unmarked" {
  if (!existsSync(originFileOf(file))) return "unmarked";
  const isSame = existsSync(file) && readFileSync(originFileOf(file), "utf8") === identityOf(file);
  return isSame ? "original" : "copy";
}

export function markAsOriginal(file: string): void {
  if (originOf(file) === "original") return;
  const temporary = `${originFileOf(file)}.${randomUUID()}`;
  writeFileSync(temporary, identityOf(file), { flush: true });
  renameSync(temporary, originFileOf(file));
}

/**
 * Call this before opening the database. SQLite applies any write-ahead log that it finds, and one
 * that a crash left beside an earlier file would corrupt this file or undo its restore.
 */
export function refuseStaleWal(file: string): void {
  const wal = statSync(`${file}-wal`, { bigint: true, throwIfNoEntry: false });
  const database = statSync(file, { bigint: true, throwIfNoEntry: false });
  if (wal === undefined || database === undefined || wal.size === 0n) return;
  const wasWrittenHere = wal.birthtimeNs < wal.mtimeNs;
  if (!wasWrittenHere || wal.mtimeNs >= database.birthtimeNs) return;
  throw new SurgegateError(
    "stale_wal",
    `${file}-wal was last written before ${file} was put here, so it probably belongs to the ` +
      "database that was here before, and would corrupt this one. Move the -wal and -shm files out " +
      `of the folder. If they were copied together with the database, run: touch ${file}-wal`,
  );
}
