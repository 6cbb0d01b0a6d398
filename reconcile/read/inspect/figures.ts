// Reads a file by a source's settings, and sums up what `inspect` shows of it.
import type { Source } from "../../../contracts/config/reconcile-sources.ts";
import type { ReconcileConfig } from "../../../contracts/config/reconcile.ts";
import { SurgegateError } from "../../../contracts/errors.ts";
import { dayAt } from "../../days.ts";
import { type DuckDb, literals, parquet } from "../../duckdb.ts";
import { addTo, sumOf, type Sums } from "../../money.ts";
import { checkControl, checkControlFits, readControl } from "../control-file.ts";
import { readSourceFile, type SourceFile } from "../read-file.ts";
import { asReadError, quoted, ReadError, refusedFile, withLocation } from "../read-error.ts";
import type { Figures, ReadFile } from "../rows.ts";

export interface Inspection extends Omit<Figures, "failures"> {
  /** Each control that the file fails, as `file:line: cause`. */
  failures: string[];
  /** What may be wrong with the mapping, although the file can be read. */
  warnings: string[];
}

export interface InspectContext {
  duckdb: DuckDb;
  config: ReconcileConfig;
  path: string;
}

/** Runs `work`, and turns what it finds wrong with a file into a refusal that names the file. */
export function withFileName<Value>(name: string, work: () => Promise<Value>): Promise<Value> {
  return work().catch((error: unknown) => {
    throw error instanceof SurgegateError ? error : refusedFile(name, [asReadError(error, name)]);
  });
}

/** A run applies `feeOnRefund: returned` when it matches, so it is not in the file's own figures. */
async function feesOf({ duckdb, config }: InspectContext, read: ReadFile): Promise<Sums> {
  const returning = Object.entries(config.methods)
    .filter(([, terms]) => terms.feeOnRefund === "returned")
    .map(([name]) => name.toLowerCase());
  const returned = await duckdb.all<{ currency: string; fee: number }>(`
    SELECT currency, sum(fee) AS fee FROM ${parquet([read.rows])}
    WHERE status = 'completed' AND amount < 0 AND fee > 0 AND method IN (${literals([null, ...returning])})
    GROUP BY currency`);
  const fees = { ...read.fees };
  for (const { currency, fee } of returned) addTo(fees, currency, -2 * fee);
  return fees;
}

async function repeatedIds(duckdb: DuckDb, rows: string, source: Source): Promise<ReadError[]> {
  if (source.side === "bank" || source.itemRows) return [];
  const repeated = await duckdb.all<{ id: string; line: number }>(`
    SELECT id, max(line) AS line FROM ${parquet([rows])} WHERE status = 'completed' AND amount > 0
    GROUP BY id HAVING count(*) > 1 ORDER BY line LIMIT 1`);
  const advice = "if the file has one row for each item, set itemRows: true on the source";
  return repeated.map(
    ({ id, line }) => new ReadError(`the id ${quoted(id)} repeats; ${advice}`, line),
  );
}

async function inspectPlain(context: InspectContext, file: SourceFile): Promise<Inspection> {
  const { duckdb, config, path } = context;
  const { timeZone, currency } = config;
  const near = dayAt(Date.now(), "UTC");
  // No figure depends on the merchant, so a file may be inspected under any name.
  const origin = { source: "inspected", fileNo: 0, timeZone, currency, near, merchant: "any" };
  const read = await readSourceFile(duckdb, file.path, file.source, origin);
  const located = (errors: ReadError[]): string[] =>
    errors.map((error) => withLocation(path + file.suffix, error));
  return {
    ...read,
    fees: await feesOf(context, read),
    failures: located([...read.failures, ...checkControl(read, await readControl(path))]),
    warnings: located(await repeatedIds(duckdb, read.rows, file.source)),
  };
}

export async function inspectAll(
  context: InspectContext,
  files: SourceFile[],
): Promise<Inspection> {
  checkControlFits(files.length, await readControl(context.path));
  const parts: Inspection[] = [];
  for (const file of files) {
    parts.push(await withFileName(context.path + file.suffix, () => inspectPlain(context, file)));
  }
  const total = (figure: "credits" | "debits" | "fees"): Sums => {
    const sums: Sums = {};
    for (const [currency, amount] of parts.flatMap((part) => Object.entries(part[figure]))) {
      addTo(sums, currency, amount);
    }
    return sums;
  };
  return {
    format: [...new Set(parts.map((part) => part.format))].join(", "),
    records: sumOf(parts.map((part) => part.records)),
    credits: total("credits"),
    debits: total("debits"),
    fees: total("fees"),
    failures: parts.flatMap((part) => part.failures),
    warnings: parts.flatMap((part) => part.warnings),
  };
}
