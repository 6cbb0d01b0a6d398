// A fixed-width file, by a mapping that the user wrote. DuckDB cannot cut Shift_JIS by bytes, so the
// fields are cut here and then read like any CSV file's.
import { createReadStream } from "node:fs";
import { open, rm } from "node:fs/promises";
import type { SourceOf } from "../../../contracts/config/reconcile-sources.ts";
import type { DuckDb } from "../../duckdb.ts";
import { sumOf } from "../../money.ts";
import { type FixedRecord, splitRecords } from "../fixed-width-records.ts";
import { quoted, ReadError } from "../read-error.ts";
import type { Origin, ReadFile } from "../rows.ts";
import { readCsv, type ReadTable } from "./csv.ts";
import { csvLine } from "./lines.ts";

type FixedSource = SourceOf<"fixed">;

/** Writes each data record on the line that it came from, below a header. Gives the trailers. */
async function cutFields(
  path: string,
  source: FixedSource,
  target: string,
): Promise<FixedRecord[]> {
  const { trailer, dataPrefix, skipPrefixes, recordLength, encoding } = source;
  const spans = Object.values(source.columns);
  const trailers: FixedRecord[] = [];
  let linesWritten = 0;
  let lastData = 0;

  await using csv = await open(target, "wx");
  await csv.appendFile(csvLine(Object.keys(source.columns)));
  for await (const records of splitRecords(createReadStream(path), recordLength, encoding)) {
    let text = "";
    for (const record of records) {
      const startsWith = (prefix: string): boolean => record.bytes.startsWith(prefix);
      if (trailer !== undefined && startsWith(trailer.prefix)) {
        trailers.push(record);
      } else if (!skipPrefixes.some(startsWith)) {
        if (!startsWith(dataPrefix)) {
          throw record.refuse(`no kind of record starts with ${quoted(record.bytes.slice(0, 4))}`);
        }
        checkLength(record, source);
        text += "\n".repeat(record.line - linesWritten - 1);
        text += csvLine(spans.map(({ offset, width }) => record.text(offset, width)));
        linesWritten = lastData = record.line;
      }
    }
    await csv.appendFile(text);
  }
  if (trailer !== undefined && (trailers.at(-1)?.line ?? 0) <= lastData) {
    throw new ReadError("the file is cut off: it does not end with its trailer", lastData || 1);
  }
  return trailers;
}

/** A record may have lost its trailing spaces, but not part of its amount. */
function checkLength(record: FixedRecord, { columns: { amount } }: FixedSource): void {
  if (amount === undefined || record.bytes.length >= amount.offset + amount.width) return;
  throw record.refuse(`the record is cut off after ${record.bytes.length} bytes`);
}

function checkTrailers(read: ReadTable, trailers: FixedRecord[], source: FixedSource): ReadError[] {
  const controls = [
    { what: "count", span: source.trailer?.count, counted: [read.records] },
    { what: "total", span: source.trailer?.total, counted: [read.total, -read.total, read.volume] },
  ];
  return controls.flatMap(({ what, span, counted }) => {
    if (span === undefined) return [];
    const stated = sumOf(trailers.map((it) => it.number(span.offset, span.width, `the ${what}`)));
    if (counted.includes(stated)) return [];
    const cause = `the trailer's ${what} is ${stated}, but the records give ${counted[0]}`;
    return [new ReadError(cause, trailers.at(-1)?.line)];
  });
}

export async function readFixed(
  duckdb: DuckDb,
  path: string,
  source: FixedSource,
  origin: Origin,
): Promise<ReadFile> {
  const csv = duckdb.scratchFile("fixed.csv");
  const trailers = await cutFields(path, source, csv);
  const options = { format: "fixed", encoding: "utf-8", lineShift: -1 };
  const read = await readCsv(duckdb, csv, { ...source, columns: {} }, origin, options);
  await rm(csv);
  const hasTrailer = source.trailer !== undefined;
  return { ...read, hasTrailer, failures: checkTrailers(read, trailers, source) };
}
