// CSV files that are safe to open in a spreadsheet.
import { type Columns, type DuckDb, literal } from "../duckdb.ts";
import { decimalsSql } from "../read/mapped/cell-sql.ts";

/** `money` is written in major units, by the row's `currency`. */
export type CsvColumns = Record<string, "text" | "count" | "money">;

/** Whether a person opens the file in a spreadsheet, or another program reads it. */
export type Reader = "spreadsheet" | "program";

// A leading apostrophe makes a spreadsheet treat a cell as text. A file for a program gets one only
// before a possible formula. A file for a spreadsheet also gets one before digits that would be
// rounded or lose their leading zeros.
const FORMULA = "^[\\s\\x{3000}]*[-=+@＝＋－＠]|^[\\t\\r\\n]";
const GUARDED: Record<Reader, string> = {
  program: FORMULA,
  spreadsheet: `${FORMULA}|^0\\d+$|^\\d{12,}$|^\\d+[eE]\\d+$`,
};

/**
 * The SQL that removes the apostrophe again, when we read back a file that we wrote for a program.
 */
export function unguardedSql(cell: string): string {
  const isGuarded = `${cell}[1] = '''' AND regexp_matches(${cell}[2:], ${literal(GUARDED.program)})`;
  return `if(${isGuarded}, ${cell}[2:], ${cell})`;
}

function cellSql(name: string, kind: CsvColumns[string], reader: Reader): string {
  const cell = `source."${name}"`;
  if (kind === "count") return cell;
  if (kind === "text") {
    const text = `CAST(${cell} AS VARCHAR)`;
    return `if(regexp_matches(${text}, ${literal(GUARDED[reader])}), '''' || ${text}, ${text})`;
  }
  return `CASE ${decimalsSql("source.currency")} WHEN 0 THEN CAST(${cell} AS VARCHAR)
    WHEN 2 THEN CAST(${cell} * 0.01 AS VARCHAR) WHEN 3 THEN CAST(${cell} * 0.001 AS VARCHAR)
    ELSE CAST(${cell} * 0.0001 AS VARCHAR) END`;
}

export async function writeCsv(
  duckdb: DuckDb,
  file: string,
  query: string,
  columns: CsvColumns,
  reader: Reader = "spreadsheet",
): Promise<void> {
  const cells = Object.entries(columns).map(([name, kind], index) => {
    // Without a byte-order mark, Excel reads UTF-8 as the machine's own encoding.
    const mark = index === 0 && reader === "spreadsheet" ? "\ufeff" : "";
    return `${cellSql(name, kind, reader)} AS "${mark}${name}"`;
  });
  await duckdb.run(
    `COPY (SELECT ${cells.join(", ")} FROM (${query}) source) TO ${literal(file)} (FORMAT csv)`,
  );
}

export type RowPages = Iterable<readonly object[]> | AsyncIterable<readonly object[]>;

export async function writeRowsCsv(
  duckdb: DuckDb,
  file: string,
  pages: RowPages,
  columns: CsvColumns,
  reader?: Reader,
): Promise<void> {
  const types: Columns = Object.fromEntries(
    Object.entries(columns).map(([name, kind]) => [name, kind === "text" ? "VARCHAR" : "BIGINT"]),
  );
  await duckdb.load("csv_rows", types, []);
  for await (const page of pages) await duckdb.append("csv_rows", types, page);
  await writeCsv(duckdb, file, "FROM csv_rows", columns, reader);
}
