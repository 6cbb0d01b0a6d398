// Builds the SQL that parses one cell. DuckDB parses the common forms itself, for speed, and passes
// the others to the JavaScript parsers that the bank readers use.
import { messageOf } from "../../../contracts/errors.ts";
import { type DuckDb, literal, literals } from "../../duckdb.ts";
import {
  TEN_THOUSANDTH_CURRENCIES,
  THOUSANDTH_CURRENCIES,
  WHOLE_CURRENCIES,
} from "../../../contracts/currencies.ts";
import { parseAmount } from "../amounts.ts";
import { quoted, ReadError } from "../read-error.ts";
import { parseTimestamp } from "../times/times.ts";
import type { Mapping } from "./mapping.ts";

const REFUSED = "!";
/** The ledger stores ids up to this length. */
const MAX_TEXT_CHARS = 128;
const REMEMBERED_ANSWERS = 100_000;

export function plainWord(word: string): string {
  return word.normalize("NFKC").trim().toLowerCase();
}

export function parseId(written: string): string {
  const id = written
    .replace(/[！-～]/g, (wide) => wide.normalize("NFKC"))
    .replace(/^[\s\u200b]+|[\s\u200b]+$/g, "")
    // The two ways in which people keep a spreadsheet from reading an id as a number.
    .replace(/^="(.*)"$|^'(\d+)$/, "$1$2");
  if (/^\d(?:[.,]\d+E\+?|E\+)\d+$|^\d+\.0+$/i.test(id)) {
    throw new ReadError(
      `a spreadsheet turned the id into ${quoted(id)}, and digits may be lost; export the ` +
        "file again, and do not save it from a spreadsheet",
    );
  }
  if (id.length <= MAX_TEXT_CHARS) return id;
  throw new ReadError(`${quoted(id)} is longer than ${MAX_TEXT_CHARS} characters`);
}

/**
 * Wraps a parser for DuckDB. An answer is a space and the value, or "!" and the error message,
 * which the SQL macro `parsed` throws with the line number.
 */
function asCachedSqlFunction(
  parse: (...texts: string[]) => string,
): (...texts: string[]) => string {
  const answers = new Map<string, string>();
  const attempt = (texts: string[]): string => {
    try {
      return ` ${parse(...texts)}`;
    } catch (error) {
      return REFUSED + messageOf(error);
    }
  };
  return (...texts) => {
    const key = texts.join("\n");
    const answer = answers.get(key) ?? attempt(texts);
    if (answers.size >= REMEMBERED_ANSWERS) answers.clear();
    answers.set(key, answer);
    return answer;
  };
}

const PARSERS: Record<string, (...texts: string[]) => string> = {
  parse_id: (text = "") => parseId(text),
  parse_word: (text = "") => plainWord(text),
  parse_amount: (text = "", currency = "", unit = "", mark = "") => {
    if (text.trim() === "") return "";
    const decimals = unit === "minor" ? 0 : undefined;
    return String(parseAmount(text, { currency, decimals, decimalMark: mark || undefined }));
  },
  parse_timestamp: (text = "", order = "", rowZone = "", sourceZone = "") => {
    if (text.trim() === "") throw new ReadError("the row has no date");
    const style = { dateOrder: order || undefined, rowZone, sourceZone };
    const { day, time, offset = "" } = parseTimestamp(text, style);
    return time === undefined ? day : `${day} ${time}${offset}`;
  },
};

const prepared = new WeakSet<DuckDb>();

export async function defineCellParsers(duckdb: DuckDb): Promise<void> {
  if (prepared.has(duckdb)) return;
  prepared.add(duckdb);
  for (const [name, parse] of Object.entries(PARSERS)) {
    duckdb.define(name, 4, asCachedSqlFunction(parse));
  }
  await duckdb.run(`
    CREATE MACRO refuse(line, cause) AS error('refused on line ' || line || ': ' || cause);
    CREATE MACRO parsed(line, answer) AS CASE
      WHEN starts_with(answer, '${REFUSED}') THEN refuse(line, substr(answer, 2))
      ELSE nullif(substr(answer, 2), '') END`);
}

/** What `refuse` threw inside a query. Undefined for any other error. */
export function cellRefusal(error: unknown): ReadError | undefined {
  const [, line, cause] = /refused on line (\d+): (.*)/.exec(messageOf(error)) ?? [];
  return cause === undefined ? undefined : new ReadError(cause, Number(line));
}

function byParser(parser: string, ...texts: string[]): string {
  const [a, b = "''", c = "''", d = "''"] = texts;
  return `parsed(line, ${parser}(${a}, ${b}, ${c}, ${d}))`;
}

/** NULL for an empty cell. */
export function idSql(cell: string): string {
  return `CASE
    WHEN ${cell} = '' THEN NULL
    WHEN strlen(${cell}) <= ${MAX_TEXT_CHARS} AND regexp_full_match(${cell}, '[\\w:/#@-]+') THEN ${cell}
    ELSE ${byParser("parse_id", cell)} END`;
}

// These are lists, because DuckDB turns a long IN into a join, which runs for every row even in a
// CASE.
const listSql = (values: readonly string[]): string => `[${literals(values)}]`;

/**
 * The cell's position among the words, from 1, ignoring case and width. NULL if it is not among
 * them.
 */
export function positionSql(cell: string, words: readonly string[]): string {
  const among = (text: string): string => `list_position(${listSql(words)}, ${text})`;
  return `coalesce(${among(cell)}, ${among(`lower(${cell})`)},
    ${among(`substr(parse_word(${cell}, '', '', ''), 2)`)})`;
}

/** The meaning of a cell, given each word's. `setting` is where a user adds words. */
export function wordSql(cell: string, meanings: Map<string, string>, setting: string): string {
  const meaning = `${listSql([...meanings.values()])}[${positionSql(cell, [...meanings.keys()])}]`;
  const cause = `'"' || ${cell} || '" is unknown; list it in the source''s ${setting}'`;
  return `coalesce(${meaning}, refuse(line, ${cause}))`;
}

export function decimalsSql(currency: string): string {
  return `CASE WHEN ${currency} = 'JPY' OR list_contains(${listSql(WHOLE_CURRENCIES)}, ${currency}) THEN 0
    WHEN list_contains(${listSql(THOUSANDTH_CURRENCIES)}, ${currency}) THEN 3
    WHEN list_contains(${listSql(TEN_THOUSANDTH_CURRENCIES)}, ${currency}) THEN 4 ELSE 2 END`;
}

/** Minor units, or NULL for an empty cell. It reads the columns `currency` and `decimals`. */
export function amountSql(cell: string, { amountsIn, decimalMark }: Mapping): string {
  const decimals = amountsIn === "minor" ? "0" : "decimals";
  const other = byParser(
    "parse_amount",
    cell,
    "currency",
    literal(amountsIn),
    literal(decimalMark),
  );
  const point = decimalMark ?? ".";
  const groupedYen = `
    WHEN currency = 'JPY' AND regexp_full_match(${cell}, '-?[¥￥]?[1-9]\\d{0,2}(,\\d{3}){0,3}円?')
      THEN regexp_replace(${cell}, '[^-0-9]', '', 'g')`;
  return `CAST(CASE
    WHEN ${decimals} = 0 AND regexp_full_match(${cell}, '-?0*\\d{1,12}') THEN ${cell}
    WHEN ${cell} = '' THEN NULL
    WHEN ${decimals} = 2 AND regexp_full_match(${cell}, '-?\\d{1,10}[${point}]\\d\\d')
      THEN replace(${cell}, '${point}', '')
    ${point === "." ? groupedYen : ""}
    ELSE ${other} END AS BIGINT)`;
}

const PLAIN_TIMESTAMP =
  "20\\d\\d(-\\d\\d-|/\\d\\d/)\\d\\d([ T]([01]\\d|2[0-3]):\\d\\d:\\d\\d(\\.\\d{1,6})?(Z|[+-]\\d\\d:\\d\\d)?)?";

/** A day, with its time and offset if it has them, as text that DuckDB casts. */
export function timestampSql(
  cell: string,
  zoneCell: string,
  sourceZone: string,
  { dateOrder }: Mapping,
): string {
  const other = byParser(
    "parse_timestamp",
    cell,
    literal(dateOrder),
    zoneCell,
    literal(sourceZone),
  );
  return `CASE WHEN ${zoneCell} = '' AND regexp_full_match(${cell}, '${PLAIN_TIMESTAMP}') THEN ${cell}
    ELSE ${other} END`;
}

/** Converts a timestamp to local time in `businessZone`. A date with no time is never shifted. */
export function localTimeSql(stamp: string, fileZone: string, businessZone: string): string {
  const plain = `TRY_CAST(${stamp} AS TIMESTAMP)`;
  const zone = literal(businessZone);
  const shifted = `timezone(${zone}, timezone(${literal(fileZone)}, ${plain}))`;
  return `coalesce(CASE
    WHEN strlen(${stamp}) = 10 THEN ${plain}
    WHEN strlen(${stamp}) > 19 AND regexp_matches(${stamp}, '(Z|[+-]\\d\\d:\\d\\d)$')
      THEN timezone(${zone}, TRY_CAST(${stamp} AS TIMESTAMPTZ))
    ELSE ${fileZone === businessZone ? plain : shifted} END,
    refuse(line, '"' || ${stamp} || '" is not a date'))`;
}
