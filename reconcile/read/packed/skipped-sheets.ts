// Tells a cover or summary sheet, which may be skipped, from a sheet of records whose header is
// wrong. Skipping records could reverse their sales, so a doubtful sheet counts as records.
import { isDate, isMoney } from "../cell-kinds.ts";
import { plainHeader, readBlocks, splitCells } from "../mapped/lines.ts";
import { headerFault } from "../mapped/table.ts";
import { quoted, ReadError } from "../read-error.ts";

const SAMPLED_LINES = 200;
/** A record has at least an id, a date and an amount. */
const MIN_RECORD_CELLS = 3;
const SUMMARY_NAME =
  /\b(summary|overview|totals|pivot|cover|zusammenfassung)\b|übersicht|集計|概要|表紙|サマリ/i;
const COUNT_HEADER =
  /^(\w*count|(numberof|no\.?of|#of)\w+|orders|transactions|payments|anzahl|.*件数)$/;

async function firstRows(path: string): Promise<string[][]> {
  for await (const { text } of readBlocks(path, "utf-8")) {
    return text.split("\n", SAMPLED_LINES).map((line) => splitCells(line, ","));
  }
  return [];
}

const filled = (row: string[]): string[] => row.filter((cell) => cell !== "");

function hasDateAndAmount(row: string[]): boolean {
  const cells = filled(row);
  const others = cells.filter((cell) => !isDate(cell));
  return cells.length >= MIN_RECORD_CELLS && others.length < cells.length && others.some(isMoney);
}

/** Totals by day have a column that counts the sales, and no time of day. */
function isTotalsByDay(rows: string[][], datedRows: string[][]): boolean {
  const hasTimeOfDay = datedRows.flat().some((cell) => /[1-9]\d?:\d\d/.test(cell));
  const isCount = (cell: string, column: number): boolean =>
    COUNT_HEADER.test(plainHeader(cell)) &&
    !/(ac|dis)count$/i.test(cell) &&
    datedRows.every((row) => /^\d+$/.test(row[column] ?? ""));
  return !hasTimeOfDay && rows.some((row) => filled(row).length > 1 && row.some(isCount));
}

/**
 * Whether a sheet, written as CSV, seems to hold records. Each entry of `required` is a column that
 * the source needs, under any one of its headers.
 */
export async function looksLikeRecords(
  { name, path }: { name: string; path: string },
  required: readonly (readonly string[])[],
): Promise<boolean> {
  if (SUMMARY_NAME.test(name)) return false;
  const rows = await firstRows(path);
  const datedRows = rows.filter(hasDateAndAmount);
  if (datedRows.length > 0) return !isTotalsByDay(rows, datedRows);

  // Its dates may be in a form that is not read, so a nearly right header above rows counts too.
  const wideRows = rows.filter((row) => filled(row).length >= MIN_RECORD_CELLS);
  return wideRows.slice(0, -1).some((row) => {
    const headers = new Set(row.map(plainHeader));
    const missing = required.filter((names) => !names.some((it) => headers.has(plainHeader(it))));
    return missing.length === 1;
  });
}

export async function sheetRefusal(
  name: string,
  path: string,
  required: readonly (readonly string[])[],
): Promise<ReadError> {
  const fault = await headerFault(path, { encoding: "utf-8", required });
  return new ReadError(
    `the sheet ${quoted(name)} looks like records, but ${fault?.message}. ` +
      'If it holds no records, hide it or put "Summary" in its name',
    fault?.line,
  );
}
