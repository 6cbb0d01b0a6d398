// Fixed-width records. They are cut by bytes, and only then decoded.
import { TextDecoder } from "node:util";
import { quoted, ReadError } from "./read-error.ts";

const END_OF_FILE = "\x1a";

export class FixedRecord {
  readonly line: number;
  /** One character for each byte. */
  readonly bytes: string;
  readonly #decoder: TextDecoder;

  constructor(line: number, bytes: string, decoder: TextDecoder) {
    this.line = line;
    this.bytes = bytes;
    this.#decoder = decoder;
  }

  text(offset: number, width: number): string {
    const field = this.bytes.slice(offset, offset + width);
    if (/^[ -~]*$/.test(field)) return field.trim();
    try {
      return this.#decoder.decode(Buffer.from(field, "latin1")).trim();
    } catch {
      throw this.refuse(`bytes ${offset}+${width} are not ${this.#decoder.encoding} text`);
    }
  }

  number(offset: number, width: number, what: string): number {
    const digits = this.bytes.slice(offset, offset + width);
    if (digits.length === width && /^ *\d+$/.test(digits)) return Number(digits);
    throw this.refuse(`${what} (bytes ${offset}+${width}) is ${quoted(digits)}, not a number`);
  }

  /** Undefined where the field is blank. */
  optionalNumber(offset: number, width: number, what: string): number | undefined {
    return this.text(offset, width) === "" ? undefined : this.number(offset, width, what);
  }

  refuse(cause: string): ReadError {
    return new ReadError(cause, this.line);
  }
}

/**
 * Records may follow each other directly or end in CR, LF or both, and may have lost their trailing
 * spaces. Where they follow directly, a record's line is its number.
 */
export async function* splitRecords(
  chunks: AsyncIterable<Buffer> | Iterable<Buffer>,
  length: number,
  encoding: string,
): AsyncGenerator<FixedRecord[]> {
  const decoder = new TextDecoder(encoding, { fatal: true });
  const next = new RegExp(`([^\\r\\n]{0,${length}})(?: *(\\r\\n?|\\n))?`, "y");
  let pending = "";
  let line = 0;
  let hasLineEnds = false;

  function take(keep: number): FixedRecord[] {
    const records: FixedRecord[] = [];
    next.lastIndex = 0;
    while (pending.length - next.lastIndex > keep) {
      const [, bytes = "", lineEnd] = next.exec(pending) ?? [];
      const record = new FixedRecord(++line, bytes, decoder);
      // A record is too long if it has no line end although earlier records had one, or if a file
      // with no line ends so far has a short line that is not its last.
      const runsOn = lineEnd === undefined && next.lastIndex < pending.length;
      const spillsOver = line > 1 && !hasLineEnds && lineEnd !== undefined && bytes.length < length;
      if ((runsOn && hasLineEnds) || (spillsOver && pending.slice(next.lastIndex).trim() !== "")) {
        const cause = `the record is longer than ${length} bytes`;
        throw new ReadError(cause, hasLineEnds ? line : 1);
      }
      hasLineEnds ||= lineEnd !== undefined;
      if (bytes.trim() !== "") records.push(record);
    }
    pending = pending.slice(next.lastIndex);
    return records;
  }

  for await (const chunk of chunks) {
    pending += chunk.toString("latin1");
    if (line === 0) pending = pending.replace(/^\xef\xbb\xbf/, "");
    yield take(2 * length + 2);
  }
  if (pending.trimEnd().endsWith(END_OF_FILE)) pending = pending.trimEnd().slice(0, -1);
  yield take(0);
}
