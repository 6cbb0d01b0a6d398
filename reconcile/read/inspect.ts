// Reads one file for `surgegate reconcile inspect`, and stores nothing.
import { mkdtempDisposable, open } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { ReconcileConfig } from "../../contracts/config/reconcile.ts";
import { SurgegateError } from "../../contracts/errors.ts";
import { type Day, dayAt } from "../days.ts";
import { DuckDb } from "../duckdb.ts";
import { looksLikeXml, readCamt } from "./bank/camt.ts";
import { looksLikeZengin, readZengin } from "./bank/zengin.ts";
import { checkControl, readControl } from "./control-file.ts";
import { asReadError, readSourceFile, readWhole } from "./read-file.ts";
import { withLocation, refusedFile, ReadError } from "./read-error.ts";
import type { Figures } from "./rows.ts";

export interface Inspection extends Omit<Figures, "failures"> {
  /** Each control that the file fails, as `file:line: cause`. */
  failures: string[];
}

export interface MappedBy {
  config: ReconcileConfig | undefined;
  source: string;
}

async function byContent(path: string, near: Day): Promise<Figures> {
  await using file = await open(path);
  const { buffer, bytesRead } = await file.read(Buffer.alloc(256));
  const start = buffer.subarray(0, bytesRead);
  if (looksLikeXml(start)) return readCamt(await readWhole(path, "camt"), "UTC");
  if (looksLikeZengin(start)) return await readZengin(await readWhole(path, "zengin"), { near });
  if (bytesRead === 0) throw new ReadError("the file is empty");
  throw new ReadError(
    "this is neither a Zengin nor a camt file; for a CSV or fixed-width file, name its mapping " +
      "with --source NAME",
  );
}

async function byMapping(path: string, { config, source }: MappedBy, near: Day): Promise<Figures> {
  const known = Object.keys(config?.sources ?? {});
  const settings = known.includes(source) ? config?.sources[source] : undefined;
  if (config === undefined || settings === undefined) {
    const message = `reconcile.sources has no "${source}"; it has ${known.join(", ") || "none"}`;
    throw new SurgegateError("unknown_source", message);
  }
  await using scratch = await mkdtempDisposable(join(tmpdir(), "surgegate-inspect-"));
  using duckdb = await DuckDb.open(scratch.path, config.memoryMb);
  const { timeZone, currency } = config;
  // No figure depends on the merchant, so a file may be inspected under any name.
  const origin = { source, fileNo: 0, timeZone, currency, near, merchant: "any" };
  const read = await readSourceFile(duckdb, path, settings, origin);
  return { ...read, failures: [...read.failures, ...checkControl(read, await readControl(path))] };
}

/** Zengin and camt are recognised by their content. Any other file needs its source's mapping. */
export async function inspectFile(path: string, mappedBy?: MappedBy): Promise<Inspection> {
  const near = dayAt(Date.now(), "UTC");
  try {
    const read = await (mappedBy ? byMapping(path, mappedBy, near) : byContent(path, near));
    const { format, records, credits, debits, fees } = read;
    const failures = read.failures.map((failure) => withLocation(path, failure));
    return { format, records, credits, debits, fees, failures };
  } catch (error) {
    throw refusedFile(path, [asReadError(error, path)]);
  }
}
