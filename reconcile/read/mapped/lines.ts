// Turns a CSV file as people save it into text that DuckDB reads exactly: UTF-8, LF, and one record
// to a line, so that a row's number is its line's. It works on blocks of text, not on rows.
import { createReadStream } from "node:fs";
import { ReadError } from "../read-error.ts";

const BLOCK_BYTES = 1 << 20;
const MAX_RECORD_CHARS = 1 << 20;

export function countLines(text: string): number {
  let count = 0;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) count++;
  return count;
}

export interface Block {
  /** Whole lines, each with its line end. */
  text: string;
  firstLine: number;
  /** The file ends here without a line end. */
  lacksLineEnd: boolean;
}

export async function* readBlocks(file: string, encoding: string): AsyncGenerator<Block> {
  const decoder = new TextDecoder(encoding);
  let pending = "";
  let firstLine = 1;

  function block(raw: string, lacksLineEnd: boolean): Block {
    const text = raw.includes("\r") ? raw.replace(/\r\r?\n|\r/g, "\n") : raw;
    // oxlint-disable-next-line no-control-regex
    const broken = text.search(/[\ufffd\0]/);
    if (broken >= 0) {
      const cause = `this is not ${decoder.encoding} text; set the source's encoding`;
      throw new ReadError(cause, firstLine + countLines(text.slice(0, broken)));
    }
    const made = { text, firstLine, lacksLineEnd };
    firstLine += countLines(text);
    return made;
  }

  for await (const bytes of createReadStream(file, { highWaterMark: BLOCK_BYTES })) {
    pending += decoder.decode(bytes as Buffer, { stream: true });
    // A CR at the very end may be half of a line end.
    const end = pending.lastIndexOf("\n") + 1 || pending.slice(0, -2).lastIndexOf("\r") + 1;
    if (end > 0) yield block(pending.slice(0, end), false);
    pending = pending.slice(end);
    if (pending.length > MAX_RECORD_CHARS) {
      throw new ReadError(`the line is longer than ${MAX_RECORD_CHARS} characters`, firstLine);
    }
  }
  // Shift_JIS decoders turn the old end-of-file byte 1A into 1C.
  // oxlint-disable-next-line no-control-regex
  const rest = (pending + decoder.decode()).replace(/[\x1a\x1c]$/, "");
  if (rest !== "") yield block(`${rest.replace(/\r$/, "")}\n`, !rest.endsWith("\r"));
}

/** Headers are the same whatever their case, width, spaces or separators. */
export function plainHeader(header: string): string {
  return header
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\s_\-\u200b\ufeff]/g, "");
}

/** The cells of one line. */
export function splitCells(line: string, delimiter: string): string[] {
  const cell = new RegExp(`(?:^|[${delimiter}])(?: *"((?:[^"]|"")*)" *|([^${delimiter}]*))`, "g");
  const padded = line.startsWith(delimiter) ? ` ${line}` : line;
  return Array.from(padded.matchAll(cell), ([, inQuotes, bare = ""]) =>
    (inQuotes?.replaceAll('""', '"') ?? bare).trim(),
  );
}

/** Joins the lines of a quoted cell with spaces, and leaves blank lines in their place. */
export class RecordJoiner {
  readonly #opensQuote: RegExp;
  #open: string[] = [];
  #openedOn = 0;

  constructor(delimiter: string) {
    const inQuotes = `[^"\\n]*(?:""[^"\\n]*)*`;
    const cell = `(?: *"${inQuotes}" *|(?! *")[^${delimiter}\\n]*)`;
    this.#opensQuote = new RegExp(`(?:^|\\n)(?:${cell}[${delimiter}])* *"${inQuotes}(?:\\n|$)`);
  }

  join({ text, firstLine }: Block): string {
    const isPlain = !text.includes('"') || !this.#opensQuote.test(text);
    if (isPlain && this.#open.length === 0) return text;

    let joined = "";
    for (const [index, line] of text.slice(0, -1).split("\n").entries()) {
      const continues = this.#open.length > 0;
      if (!continues) this.#openedOn = firstLine + index;
      if (this.#open.push(line) > 1000) this.end();
      if (this.#opensQuote.test(continues ? `"${line}` : line)) continue;
      joined += this.#open.join(" ") + "\n".repeat(this.#open.length);
      this.#open = [];
    }
    return joined;
  }

  end(): void {
    if (this.#open.length === 0) return;
    throw new ReadError("a quote is never closed; the file may be cut off", this.#openedOn);
  }
}

/** A line of a CSV file that we write for ourselves to read. */
export function csvLine(cells: readonly string[]): string {
  const inQuotes = (cell: string): string =>
    `"${cell.replaceAll('"', '""').replace(/[\r\n]/g, " ")}"`;
  return `${cells.map((cell) => (/[",\r\n]/.test(cell) ? inQuotes(cell) : cell)).join(",")}\n`;
}
