// Reads a list of accounts: one on each line, or a spreadsheet's export with a header.
import { parse } from "csv-parse/sync";
import { messageOf, SurgegateError } from "../../contracts/errors.ts";

const DELIMITERS = [",", ";", "\t", "|"];
/** The header may have a title and notes above it. */
const ROWS_SEARCHED_FOR_HEADER = 30;
const ACCOUNT_NAMES = /^(?:account|accountid|sub)$/;
const LIKELY_NAMES =
  /^(?:(?:user|customer|member)?ids?|usernames?|accounts|e?mails?|emailaddress|会員(?:id|番号)|メール(?:アドレス)?)$/;
/** These may also be a title, or the name of a lane or a role, so they are the last choice. */
const VAGUE_NAMES = /^(?:user|customer|member)s?$/;
/** A spreadsheet shows a long number as 1.23457E+15, and saves it so, without its last digits. */
const ROUNDED_NUMBER = /^\d(?:[.,]\d+)?E\+\d+$/i;

/** What a line must look like to be taken for an account without a header that says so. */
const ACCOUNT = /^[^\s,;`]+$/;
/** Excel takes a first line such as "sep=;" as the name of the delimiter. */
const DELIMITER_HINT = /^"?sep=.*/i;

interface Row {
  line: number;
  cells: string[];
}

export interface ListedAccount extends Row {
  account: string;
  lane: string | undefined;
}

export interface AccountList {
  header: string[];
  accounts: ListedAccount[];
  /** How many rows were left out because their account came earlier. */
  repeats: number;
}

export function badList(problem: string, line?: number): SurgegateError {
  return new SurgegateError("bad_list", line === undefined ? problem : `line ${line}: ${problem}`);
}

const plainName = (title: string): string =>
  title
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\s_-]/g, "");

/** People keep leading zeros from a spreadsheet by writing '007 or ="007". */
const plainCell = (cell: string): string => cell.trim().replace(/^="(.*)"$|^'(.*)$/, "$1$2");

function rowsOf(text: string, delimiter: string, to?: number): Row[] {
  const rows: Row[] = [];
  parse(text, {
    delimiter,
    record_delimiter: ["\r\n", "\n", "\r"],
    relax_column_count: true,
    relax_quotes: true,
    ltrim: true,
    skip_records_with_empty_values: true,
    // A wrong delimiter is tried too, while the header is being looked for.
    skip_records_with_error: to !== undefined,
    to,
    on_record: (cells, { lines }) => {
      rows.push({ line: lines, cells: cells.map(plainCell) });
      return cells;
    },
  });
  return rows;
}

/** The columns of a row that could hold the accounts, if the row is the header. */
function accountColumns({ line, cells }: Row, column: string | undefined): number[] {
  const matching = (fits: (name: string) => boolean): number[] =>
    cells.flatMap((cell, index) => (fits(plainName(cell)) ? [index] : []));
  if (column !== undefined) return matching((name) => name === plainName(column));
  const choices = [ACCOUNT_NAMES, LIKELY_NAMES, ...(line === 1 ? [VAGUE_NAMES] : [])];
  return choices.map((names) => matching((it) => names.test(it))).find((it) => it.length > 0) ?? [];
}

/** A title may look like a header too, so the row with the most cells and the clearest name wins. */
function findHeader(text: string, column?: string): (Row & { delimiter: string }) | undefined {
  const width = ({ cells }: Row): number => cells.filter(Boolean).length;
  const vagueness = ({ cells }: Row): number => Number(VAGUE_NAMES.test(plainName(cells.join(""))));
  return DELIMITERS.flatMap((delimiter) =>
    rowsOf(text, delimiter, ROWS_SEARCHED_FOR_HEADER).map((row) => ({ ...row, delimiter })),
  )
    .filter((row) => accountColumns(row, column).length > 0)
    .toSorted((one, other) => width(other) - width(one) || vagueness(one) - vagueness(other))[0];
}

/** A plain list may have an account named "mail", and the accounts above it must not be lost. */
function checkRowsAbove(rows: Row[], header: Row): void {
  const above = rows.filter(({ line, cells }) => line < header.line && ACCOUNT.test(cells.join()));
  const title = header.cells.join();
  const hasAccountAbove = above.some(({ cells }) => !VAGUE_NAMES.test(plainName(cells.join())));
  if (header.cells.length > 1 || !hasAccountAbove || ACCOUNT_NAMES.test(plainName(title))) return;
  const fix = 'start the list with the line "account"';
  throw badList(`"${title}" may be the header or an account; ${fix}`, header.line);
}

function withoutHeader(text: string): ListedAccount[] {
  return rowsOf(text, ",").map(({ line, cells }) => {
    const account = cells.join(",").replace(/[,;]+$/, "");
    if (ACCOUNT.test(account)) return { line, cells: [account], account, lane: undefined };
    const fix = 'Give the list a header with a column "account", or name the column with --column';
    throw badList(`"${account}" does not look like one account. ${fix}`, line);
  });
}

function underHeader(rows: Row[], header: Row, column: string | undefined): ListedAccount[] {
  const [index = 0, ...others] = accountColumns(header, column);
  if (others.length > 0) {
    const names = [index, ...others].map((it) => `"${header.cells[it]}"`).join(" or ");
    throw badList(`the accounts could be in ${names}; choose with --column`, header.line);
  }
  checkRowsAbove(rows, header);
  const laneIndex = header.cells.map(plainName).indexOf("lane");
  return rows
    .filter(({ line, cells }) => line > header.line && cells[index] !== header.cells[index])
    .map(({ line, cells }) => {
      const account = cells[index];
      if (!account) throw badList(`the column "${header.cells[index]}" is empty`, line);
      if (cells.slice(header.cells.length).some(Boolean)) {
        throw badList("it has more cells than the header; quote a cell that has a separator", line);
      }
      return { line, cells, account, lane: cells[laneIndex]?.normalize("NFKC") || undefined };
    });
}

function withoutRepeats(listed: ListedAccount[]): ListedAccount[] {
  const firsts = new Map<string, ListedAccount>();
  for (const row of listed) {
    const { account, lane, line } = row;
    if (ROUNDED_NUMBER.test(account)) {
      throw badList(`a spreadsheet has rounded ${account}; export the column as text`, line);
    }
    // Two spellings of one email address would give one person two places.
    const key = account.includes("@") ? account.toLowerCase() : account;
    const first = firsts.get(key) ?? row;
    if (first.lane?.toLowerCase() !== lane?.toLowerCase()) {
      throw badList(`${account} is also on line ${first.line}, with another lane`, line);
    }
    firsts.set(key, first);
  }
  return [...firsts.values()];
}

/** `column` names the column of accounts, where the header does not make that clear. */
export function readAccountList(saved: string, column?: string): AccountList {
  const text = saved.replace(DELIMITER_HINT, "");
  try {
    const header = findHeader(text, column);
    if (header === undefined && column !== undefined) throw badList(`no column "${column}"`);
    const listed = header
      ? underHeader(rowsOf(text, header.delimiter), header, column)
      : withoutHeader(text);
    if (listed.length === 0) throw badList("it has no accounts");
    const accounts = withoutRepeats(listed);
    const repeats = listed.length - accounts.length;
    return { header: header?.cells ?? ["account"], accounts, repeats };
  } catch (error) {
    throw error instanceof SurgegateError ? error : badList(messageOf(error));
  }
}
