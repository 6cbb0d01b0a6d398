// Opens a CSV file as a table of text in DuckDB, and skips any title lines above its header.
import { open } from "node:fs/promises";
import { messageOf } from "../../../contracts/errors.ts";
import { type DuckDb, literal } from "../../duckdb.ts";
import { ReadError } from "../read-error.ts";
import { splitTail, type Totals, withoutFooter } from "./footer.ts";
import {
  type Block,
  countLines,
  plainHeader,
  readBlocks,
  RecordJoiner,
  splitCells,
} from "./lines.ts";

export const DELIMITERS = [",", "\t", ";", "|"];
export const MAX_TITLE_LINES = 100;
const MAX_COLUMNS = 1000;
/** Room for the empty cells that spreadsheets leave at the end of a row. */
export const SPARE_COLUMNS = 4;

export interface TableOptions {
  encoding: string;
  /** Each entry is a column that must be there, under any one of its headers. */
  required: readonly (readonly string[])[];
  /** A last row that starts with one of these is not a record. */
  totalsLabels?: readonly string[];
  /** Added to every line number, for a file made from another. */
  lineShift?: number;
}

export interface Table {
  /** The headers, normalised by `plainHeader`. */
  headers: string[];
  headerLine: number;
  /** A query of `line` and the cells `c0`, `c1` and so on. A cell that a row lacks is NULL. */
  query: string;
  /** The copy that the query reads. */
  file: string;
  lastLine: number;
  totals?: Totals;
}

interface Header {
  delimiter: string;
  headers: string[];
  line: number;
}

function findHeader(text: string, required: TableOptions["required"]): Header {
  const lines = text.split("\n", MAX_TITLE_LINES);
  let closest = { missing: required, line: 1 };
  for (const [index, line] of lines.entries()) {
    for (const delimiter of DELIMITERS) {
      const headers = splitCells(line, delimiter).map(plainHeader);
      const missing = required.filter(
        (it) => !it.some((name) => headers.includes(plainHeader(name))),
      );
      if (missing.length === 0) return { delimiter, headers, line: index + 1 };
      if (missing.length < closest.missing.length) closest = { missing, line: index + 1 };
    }
  }
  const wanted = closest.missing.map((names) => names.map((name) => `"${name}"`).join(" or "));
  const cause = `the header has no column ${wanted.join(", and no column ")}`;
  throw new ReadError(`${cause}; check the source's columns and encoding`, closest.line);
}

/** Why a file has no header with these columns. Undefined if it has one. */
export async function headerFault(
  path: string,
  options: TableOptions,
): Promise<ReadError | undefined> {
  try {
    for await (const { text } of readBlocks(path, options.encoding)) {
      findHeader(text, options.required);
      return undefined;
    }
  } catch (error) {
    if (error instanceof ReadError) return error;
    throw error;
  }
  return new ReadError("the file is empty: it has no header", 1);
}

function afterLine(block: Block, line: number): Block {
  let start = 0;
  for (let passed = 0; passed < line; passed++) start = block.text.indexOf("\n", start) + 1;
  return { ...block, text: block.text.slice(start), firstLine: line + 1 };
}

function queryOf(file: string, { delimiter, headers }: Header, linesBefore: number): string {
  const width = headers.length + SPARE_COLUMNS;
  const columns = Array.from({ length: width }, (_, index) => `c${index}: 'VARCHAR'`);
  // Every column is read as text, because DuckDB's type detection silently rounds long ids and
  // fractions.
  return `
    SELECT row_number() OVER () + ${linesBefore} AS line, *
    FROM read_csv(${literal(file)}, auto_detect = false, header = false, parallel = false,
      delim = ${literal(delimiter)}, quote = '"', escape = '"', new_line = '\\n',
      null_padding = true, nullstr = chr(1), columns = {${columns.join(", ")}})`;
}

export async function openTable(
  duckdb: DuckDb,
  path: string,
  options: TableOptions,
): Promise<Table> {
  const { lineShift = 0, totalsLabels = [] } = options;
  const file = duckdb.scratchFile("table.csv");
  await using copy = await open(file, "wx");
  // DuckDB skips an empty line without counting it, and keeps one that holds a space.
  const write = (text: string): Promise<void> => {
    const hasEmptyLine = text.startsWith("\n") || text.includes("\n\n");
    return copy.appendFile(hasEmptyLine ? text.replace(/(?<![^\n])\n/g, " \n") : text);
  };

  let header: Header | undefined;
  let joiner: RecordJoiner | undefined;
  let tail = "";
  let lastLine = 0;
  let lacksLineEnd = false;
  for await (const whole of readBlocks(path, options.encoding)) {
    header ??= findHeader(whole.text, options.required);
    joiner ??= new RecordJoiner(header.delimiter);
    const block = whole.firstLine === 1 ? afterLine(whole, header.line) : whole;
    const [body, newTail] = splitTail(tail + joiner.join(block));
    await write(body);
    tail = newTail;
    lacksLineEnd = whole.lacksLineEnd;
    lastLine = whole.firstLine + countLines(whole.text) - 1 + lineShift;
  }
  joiner?.end();
  if (header === undefined) throw new ReadError("the file is empty: it has no header", 1);
  if (header.headers.length > MAX_COLUMNS) {
    throw new ReadError(`the header has more than ${MAX_COLUMNS} columns`, header.line);
  }

  const { headers, delimiter } = header;
  const width = headers.findLastIndex((name) => name !== "") + 1;
  const end = { text: tail, lastLine, lacksLineEnd, delimiter, width };
  const { records, totals } = withoutFooter(end, totalsLabels);
  await write(records);
  const headerLine = header.line + lineShift;
  return { headers, headerLine, query: queryOf(file, header, headerLine), file, lastLine, totals };
}

/** DuckDB's own complaint about a table's text, as a refusal. Undefined for any other error. */
export function csvRefusal(error: unknown, table: Table): ReadError | undefined {
  const message = messageOf(error);
  const [, row] = /CSV Error on Line: (\d+)/.exec(message) ?? [];
  if (row === undefined) return undefined;
  const cause = message.includes("Expected Number of Columns")
    ? "the row has more cells than the header"
    : "the row has a stray quote";
  return new ReadError(cause, table.headerLine + Number(row));
}
