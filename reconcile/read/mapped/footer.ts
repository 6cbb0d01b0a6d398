// Tells the lines that close a table, which give its totals or a balance, from its last records.
import { ReadError } from "../read-error.ts";
import { plainHeader, splitCells } from "./lines.ts";

export const TOTALS_LABELS = ["total", "totals", "grand total", "sum", "合計", "総計"];

const BALANCE_LABELS = [
  "(closing|ending|final|opening|starting|beginning|available|current|account|new)?balance",
  "balance(carried|brought)forward",
  "(end|anfangs|schluss|eind|begin)?saldo(final)?",
  "(neuer|alter)?kontostand",
  "solde(final)?",
  "(期末|期首|最終|繰越|差引|現在|口座)?残高",
];
/** A label, as `plainHeader` leaves it, may be followed by a date, a currency or the figure. */
const BALANCE_LABEL = new RegExp(
  `^(${BALANCE_LABELS.join("|")})($|[:(](?!\\p{L}{4})|(asof|asat|at|on|am|au)[a-z]{0,9}\\d)`,
  "u",
);

const MAX_FOOTER_LINES = 5;

export interface Totals {
  line: number;
  cells: string[];
}

export interface TableEnd {
  /** The last lines of the file, each with a line end. */
  text: string;
  lastLine: number;
  lacksLineEnd: boolean;
  delimiter: string;
  /** The number of columns that have a header. */
  width: number;
}

/** Splits text before the last few lines that have anything in them. */
export function splitTail(text: string): [body: string, tail: string] {
  let start = text.length;
  for (let lines = 0; lines < MAX_FOOTER_LINES && start > 0; lines++) {
    while (start > 0 && /[\s,;|"]/.test(text[start - 1] ?? "")) start--;
    start = start === 0 ? 0 : text.lastIndexOf("\n", start - 1) + 1;
  }
  return [text.slice(0, start), text.slice(start)];
}

/**
 * A spreadsheet pads a short line with empty cells, which makes it as long as a record. A record may
 * have a label too, such as an item named "Balance", but it has an id, a date and an amount as well.
 */
function isBalanceLine(cells: string[], width: number): boolean {
  const filled = cells.filter((cell) => cell !== "");
  const label = filled.find((cell) => BALANCE_LABEL.test(plainHeader(cell)));
  if (label === undefined || filled.length >= width) return false;
  if (cells.length < width) return true;
  const others = filled.filter((cell) => cell !== label);
  const datesAndFigures = others.filter((cell) => /\d/.test(cell));
  const rest = others.filter((cell) => !/\d/.test(cell));
  return datesAndFigures.length <= 2 && rest.every((cell) => /^([A-Z]{3}|\P{L}*)$/u.test(cell));
}

/** Whether a line has one of the usual labels of a totals row or a balance. */
export function isFooter(cells: string[], width: number): boolean {
  const label = plainHeader(cells.find((cell) => cell !== "") ?? "");
  return TOTALS_LABELS.some((it) => plainHeader(it) === label) || isBalanceLine(cells, width);
}

/** Returns the text of the records among a table's last lines, and its totals row if it has one. */
export function withoutFooter(
  { text, lastLine, lacksLineEnd, delimiter, width }: TableEnd,
  totalsLabels: readonly string[],
): { records: string; totals?: Totals } {
  const lines = text.split("\n").slice(0, -1);
  let totals: Totals | undefined;
  for (let line = lastLine; lines.length > 0; line--, lines.pop()) {
    const cells = splitCells(lines.at(-1) ?? "", delimiter);
    const label = plainHeader(cells.find((cell) => cell !== "") ?? "");
    if (label === "") continue;
    if (totals === undefined && totalsLabels.some((it) => plainHeader(it) === label)) {
      totals = { line, cells };
    } else if (lacksLineEnd && line === lastLine && cells.length < width) {
      const cause = `the file is cut off: its last row has ${cells.length} of ${width} cells`;
      throw new ReadError(cause, line);
    } else if (!isBalanceLine(cells, width)) {
      break;
    }
  }
  return { records: lines.map((it) => `${it}\n`).join(""), totals };
}
