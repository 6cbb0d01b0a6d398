// Checks that a backup's databases are readable and belong to this installation, before a restore
// changes anything.
import { existsSync } from "node:fs";
import { DatabaseSync } from "node:sqlite";
import { messageOf, SurgegateError } from "../../contracts/errors.ts";
import { sqliteFile } from "../../budget/ledger/index.ts";
import { reconcilePaths } from "../../reconcile/index.ts";

interface Identity {
  id: string;
  /** 1 if it has granted or paid anything. */
  isUsed: number;
}

interface DatabaseKind {
  name: string;
  fileIn: (dataDir: string) => string;
  identityQuery: string;
}

const BOOKS: DatabaseKind = {
  name: "books",
  fileIn: sqliteFile,
  identityQuery: "SELECT id, EXISTS (SELECT 1 FROM ledger_rewards) AS isUsed FROM ledger_head",
};
const DESK: DatabaseKind = {
  name: "desk",
  fileIn: (dataDir) => reconcilePaths(dataDir).desk,
  identityQuery: "SELECT id, EXISTS (SELECT 1 FROM payouts) AS isUsed FROM desk",
};

function readRow<Row>(file: string, sql: string): Row {
  using database = new DatabaseSync(file, { readOnly: true });
  return database.prepare(sql).get() as Row;
}

function identityInBackup(archive: string, kind: DatabaseKind, file: string): Identity {
  try {
    const { quick_check: verdict } = readRow<{ quick_check: string }>(
      file,
      "PRAGMA quick_check(1)",
    );
    if (verdict !== "ok") throw new Error(verdict);
    return readRow(file, kind.identityQuery);
  } catch (cause) {
    const message = `the ${kind.name} in ${archive} cannot be read: ${messageOf(cause)}. Nothing was changed.`;
    throw new SurgegateError("bad_backup", message, { cause });
  }
}

/** Undefined if it is missing or unreadable, which is the usual reason for a restore. */
function identityInPlace(kind: DatabaseKind, dataDir: string): Identity | undefined {
  try {
    return readRow(kind.fileIn(dataDir), kind.identityQuery);
  } catch {
    return undefined;
  }
}

/** True if the data folder has another installation's database, which has not been used yet. */
function checkDatabase(
  archive: string,
  kind: DatabaseKind,
  staged: string,
  dataDir: string,
): boolean {
  if (!existsSync(kind.fileIn(staged))) return false;
  const { id } = identityInBackup(archive, kind, kind.fileIn(staged));
  const present = identityInPlace(kind, dataDir);
  if (present === undefined || present.id === id) return false;
  if (!present.isUsed) return true;
  throw new SurgegateError(
    "foreign_backup",
    `${archive} is a backup of another installation than the one in ${dataDir}, whose ${kind.name} ` +
      "must not be replaced by it. Check the file, or give --data an empty folder. Nothing was changed.",
  );
}

export function checkDatabases(
  archive: string,
  staged: string,
  dataDir: string,
): { hasOtherBooks: boolean } {
  checkDatabase(archive, DESK, staged, dataDir);
  return { hasOtherBooks: checkDatabase(archive, BOOKS, staged, dataDir) };
}
