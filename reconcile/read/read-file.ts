// Picks the reader for a file.
import { readFile, stat } from "node:fs/promises";
import type { Source } from "../../contracts/config/reconcile-sources.ts";
import type { DuckDb } from "../duckdb.ts";
import { saveBankFile } from "./bank/bank-file.ts";
import { readCamt } from "./bank/camt.ts";
import { readZengin } from "./bank/zengin.ts";
import { readCsv } from "./mapped/csv.ts";
import { readFixed } from "./mapped/fixed.ts";
import { type Mapping, payPayMapping, requiredHeaders } from "./mapped/mapping.ts";
import { headerFault } from "./mapped/table.ts";
import { type PlainFile, startOfFile, unpack } from "./packed/unpack.ts";
import { refuseUnreadFormat } from "./packed/unread-formats.ts";
import { ADYEN } from "./processors/adyen.ts";
import { readReport, reportMapping } from "./processors/report.ts";
import { STRIPE } from "./processors/stripe.ts";
import { ReadError } from "./read-error.ts";
import type { Origin, ReadFile } from "./rows.ts";

const MB = 1 << 20;
/** These two formats are parsed in memory. Mapped files stream, and have no limit. */
const MAX_BYTES = { zengin: 256 * MB, camt: 64 * MB };

const REPORTS = { stripe: STRIPE, adyen: ADYEN };

async function readWhole(path: string, format: "zengin" | "camt"): Promise<Buffer> {
  if ((await stat(path)).size <= MAX_BYTES[format]) return readFile(path);
  throw new ReadError(`a ${format} file may have up to ${MAX_BYTES[format] / MB} MB; split it`);
}

/** Undefined for a format that is not a table with a header. */
function tableMapping(source: Source): Mapping | undefined {
  switch (source.format) {
    case "csv":
      return source;
    case "paypay":
      return payPayMapping(source);
    case "stripe":
    case "adyen":
      return reportMapping(REPORTS[source.format], source);
    default:
      return undefined;
  }
}

/** Whether a plain file has the columns that a source needs. */
export async function fitsSource(path: string, source: Source, encoding: string): Promise<boolean> {
  const mapping = tableMapping(source);
  if (mapping === undefined) return false;
  return (await headerFault(path, { encoding, required: requiredHeaders(mapping) })) === undefined;
}

/** A plain file, with the settings to read it by. */
export interface SourceFile extends PlainFile {
  source: Source;
}

/** The plain files in one of a source's files. Any that it unpacks are put in `folder`. */
export async function unpackFor(
  source: Source,
  path: string,
  folder: string,
): Promise<SourceFile[]> {
  const mapping = tableMapping(source);
  const files = await unpack(path, {
    folder,
    decimalMark: mapping?.decimalMark,
    isDataSheet: (sheet) => fitsSource(sheet, source, "utf-8"),
    required: mapping && requiredHeaders(mapping),
  });
  return files.map((file) => {
    if (!file.isSheet) return { ...file, source };
    if (mapping !== undefined) return { ...file, source: { ...source, encoding: "utf-8" } };
    throw new ReadError(
      `this is an .xlsx workbook, which format: ${source.format} does not read; use format: csv`,
    );
  });
}

/**
 * Reads a plain file. Throws a `ReadError` if the file cannot be parsed. Control totals that fail
 * are in `failures`.
 */
export async function readSourceFile(
  duckdb: DuckDb,
  path: string,
  source: Source,
  origin: Origin,
): Promise<ReadFile> {
  refuseUnreadFormat(await startOfFile(path));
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
    case "stripe":
    case "adyen":
      return readReport(duckdb, path, REPORTS[source.format], source, origin);
    case "paypay":
      return readCsv(duckdb, path, payPayMapping(source), origin, source);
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
