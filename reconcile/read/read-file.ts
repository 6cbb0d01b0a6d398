// Picks the reader for a file.
import { readFile, stat } from "node:fs/promises";
import type { Source } from "../../contracts/config/reconcile-sources.ts";
import type { DuckDb } from "../duckdb.ts";
import { saveBankFile } from "./bank/bank-file.ts";
import { readCamt } from "./bank/camt.ts";
import { readZengin } from "./bank/zengin.ts";
import { readCsv } from "./mapped/csv.ts";
import { readFixed } from "./mapped/fixed.ts";
import { PAYPAY_OPTIONAL_HEADERS, payPayMapping } from "./mapped/mapping.ts";
import { ReadError } from "./read-error.ts";
import type { Origin, ReadFile } from "./rows.ts";

const MB = 1 << 20;
/** These two formats are parsed in memory. Mapped files stream, and have no limit. */
const MAX_BYTES = { zengin: 256 * MB, camt: 64 * MB };

export async function readWhole(path: string, format: "zengin" | "camt"): Promise<Buffer> {
  if ((await stat(path)).size <= MAX_BYTES[format]) return readFile(path);
  throw new ReadError(`a ${format} file may have up to ${MAX_BYTES[format] / MB} MB; split it`);
}

/**
 * Throws a `ReadError` if the file cannot be parsed. Control totals that fail are in `failures`.
 */
export async function readSourceFile(
  duckdb: DuckDb,
  path: string,
  source: Source,
  origin: Origin,
): Promise<ReadFile> {
  switch (source.format) {
    case "zengin": {
      const options = { near: origin.near, layout: source.layout };
      const file = await readZengin(await readWhole(path, "zengin"), options);
      return saveBankFile(duckdb, file, origin, source);
    }
    case "camt": {
      const file = readCamt(await readWhole(path, "camt"), origin.timeZone);
      return saveBankFile(duckdb, file, origin, source);
    }
    case "fixed":
      return readFixed(duckdb, path, source, origin);
    case "paypay": {
      const options = { ...source, optionalHeaders: PAYPAY_OPTIONAL_HEADERS };
      return readCsv(duckdb, path, payPayMapping(source), origin, options);
    }
    case "csv":
      return readCsv(duckdb, path, source, origin, source);
    case "sql":
      return readCsv(duckdb, path, source, origin, {
        format: "sql",
        encoding: "utf-8",
        lineShift: -1,
      });
  }
}

/**
 * Converts the operating system's error about this file to a `ReadError`, and rethrows any other.
 */
export function asReadError(error: unknown, path: string): ReadError {
  if (error instanceof ReadError) return error;
  const { code, path: failed } = error as NodeJS.ErrnoException;
  const causes: Record<string, string> = {
    ENOENT: "there is no such file",
    EACCES: "permission to read it is denied",
  };
  if (code === "EISDIR") return new ReadError("this is a folder, not a file");
  if (code === undefined || failed?.startsWith(path) !== true) throw error;
  return new ReadError(causes[code] ?? `the system cannot open it (${code})`);
}
