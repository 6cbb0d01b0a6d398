// Streams one sheet of a workbook as CSV, with each row on the line of its own number.
import { csvLine } from "../mapped/lines.ts";
import { ReadError } from "../read-error.ts";
import { numberText } from "./cell-text.ts";
import type { SizeLimit } from "./size-limit.ts";
import { stringPart, type Workbook } from "./workbook.ts";
import { type ClosedElement, parseInPieces } from "./workbook-xml.ts";
import type { Zip } from "./zip.ts";

/** The limits of the file format itself. */
const MAX_ROWS = 1_048_576;
const MAX_COLUMNS = 16_384;
const MAX_ROW_CHARS = 1 << 20;

/** The column of a reference such as AB12, from 0. */
function columnIndex(reference: string): number {
  let column = 0;
  // In base 36, A is 10 and Z is 35.
  for (const letter of reference.replace(/\d+$/, "")) {
    column = column * 26 + parseInt(letter, 36) - 9;
  }
  return column - 1;
}

class SheetWriter {
  readonly #workbook: Workbook;
  readonly #decimalMark: string;
  readonly #limit: SizeLimit;
  #csv = "";
  #cells: string[] = [];
  #value = "";
  #formula: string | undefined;
  #row = 0;
  #rowChars = 0;
  #column = -1;
  #width = 0;

  constructor(workbook: Workbook, decimalMark: string, limit: SizeLimit) {
    this.#workbook = workbook;
    this.#decimalMark = decimalMark;
    this.#limit = limit;
  }

  add(element: ClosedElement): void {
    const { name, text, attributes } = element;
    if (name === "v") this.#value = text;
    else if (name === "f") this.#formula = text;
    else if (name === "c") this.#endCell(attributes);
    else if (name === "row") this.#endRow(Number(attributes.r ?? this.#row + 1));
    else this.#value += stringPart(element);
    if (this.#rowChars + this.#value.length > MAX_ROW_CHARS) {
      throw new ReadError(`the row is longer than ${MAX_ROW_CHARS} characters`, this.#row + 1);
    }
  }

  /** Returns the lines that were completed since the last call. */
  take(): string {
    const csv = this.#csv;
    this.#csv = "";
    return csv;
  }

  #cellText(type: string, style: number): string {
    const { strings, styles, epochMs } = this.#workbook;
    const value = this.#value;
    // A formula that was never calculated must not pass for an empty cell.
    if (value === "" && this.#formula !== undefined && type !== "str") return `=${this.#formula}`;
    if (value === "") return "";
    if (type === "b") return value === "1" ? "TRUE" : "FALSE";
    if (type === "n") {
      return numberText(value, styles[style], { epochMs, decimalMark: this.#decimalMark });
    }
    const text = type === "s" ? strings[Number(value)] : value;
    if (text !== undefined) return text;
    throw new ReadError("the workbook is broken: a cell's text is missing", this.#row + 1);
  }

  #endCell({ r: reference, t: type = "n", s: style = "0" }: ClosedElement["attributes"]): void {
    this.#column = reference === undefined ? this.#column + 1 : columnIndex(reference);
    if (!(this.#column >= 0 && this.#column < MAX_COLUMNS)) {
      throw new ReadError("the workbook is broken: a cell is outside the sheet", this.#row + 1);
    }
    const text = this.#cellText(type, Number(style));
    if (text !== "") this.#cells[this.#column] = text;
    this.#rowChars += text.length;
    this.#value = "";
    this.#formula = undefined;
  }

  #endRow(row: number): void {
    if (!(row > this.#row && row <= MAX_ROWS)) {
      throw new ReadError("the workbook is broken: its rows are out of order", this.#row + 1);
    }
    // A sheet leaves out a row's empty cells, and a CSV file that did so would look cut off.
    const cells = this.#cells;
    this.#width = Math.max(this.#width, cells.length);
    const length = cells.length === 0 ? 0 : this.#width;
    const line = csvLine(Array.from({ length }, (_, index) => cells[index] ?? ""));
    const lines = "\n".repeat(row - this.#row - 1) + line;
    // Rows that are left out, and short references to long strings, make the CSV larger than the XML.
    this.#limit.add(lines.length);
    this.#csv += lines;
    this.#row = row;
    this.#cells = [];
    this.#column = -1;
    this.#rowChars = 0;
  }
}

export interface SheetSource {
  zip: Zip;
  workbook: Workbook;
  decimalMark: string;
  limit: SizeLimit;
}

export async function* sheetAsCsv(
  file: string,
  { zip, workbook, decimalMark, limit }: SheetSource,
): AsyncGenerator<string> {
  const writer = new SheetWriter(workbook, decimalMark, limit);
  for await (const _ of parseInPieces(zip, file, (it) => writer.add(it))) yield writer.take();
}
