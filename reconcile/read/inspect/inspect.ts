// Works out how to read one file for `surgegate reconcile inspect`: by a named source, as a built-in
// format, or by a proposed mapping. It stores nothing.
import { mkdtempDisposable } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";
import { type Source, sourceSchema } from "../../../contracts/config/reconcile-sources.ts";
import { type ReconcileConfig, reconcileSchema } from "../../../contracts/config/reconcile.ts";
import { SurgegateError } from "../../../contracts/errors.ts";
import { DuckDb } from "../../duckdb.ts";
import { looksLikeXml } from "../bank/camt.ts";
import { looksLikeZengin } from "../bank/zengin.ts";
import { inspectAll, type InspectContext, type Inspection, withFileName } from "./figures.ts";
import { type PlainFile, startOfFile, unpack } from "../packed/unpack.ts";
import { refuseUnreadFormat } from "../packed/unread-formats.ts";
import { type Proposal, propose } from "../propose/proposal.ts";
import { sampleColumns } from "../propose/sample.ts";
import { fitsSource, type SourceFile, unpackFor } from "../read-file.ts";
import { ReadError } from "../read-error.ts";

export interface InspectOptions {
  config?: ReconcileConfig;
  /** The source whose mapping reads the file. Without it, the file is known by its content. */
  source?: string;
  /** The encoding of a table that no source describes. */
  encoding?: string;
}

/** The file is a table that needs a mapping. */
export class UnknownTable extends SurgegateError {
  /** Undefined if no column looks like an id, a date or an amount. */
  readonly proposal: Proposal | undefined;

  constructor(message: string, proposal?: Proposal) {
    super("refused_file", message);
    this.proposal = proposal;
  }
}

/** The built-in format that a file has, as a source with default settings. */
async function recognise(
  { path, isSheet }: PlainFile,
  givenEncoding: string,
): Promise<Source | undefined> {
  const start = await startOfFile(path);
  if (start.length === 0) throw new ReadError("the file is empty");
  refuseUnreadFormat(start);
  if (looksLikeXml(start)) return sourceSchema.parse({ format: "camt", files: "*" });
  if (looksLikeZengin(start)) return sourceSchema.parse({ format: "zengin", files: "*" });
  const encoding = isSheet ? "utf-8" : givenEncoding;
  for (const [format, side] of [
    ["stripe", "bank"],
    ["adyen", "bank"],
    ["paypay", "merchant"],
  ]) {
    const source = sourceSchema.parse({ format, side, files: "*", encoding });
    if (await fitsSource(path, source, encoding)) return source;
  }
  return undefined;
}

async function proposalFor(
  { path, config }: InspectContext,
  file: Omit<PlainFile, "suffix">,
  givenEncoding: string,
): Promise<Proposal | undefined> {
  const encoding = file.isSheet ? "utf-8" : givenEncoding;
  const columns = await sampleColumns(file.path, encoding).catch((error: unknown) => {
    if (!(error instanceof ReadError)) throw error;
    const message = error.message.replace("set the source's encoding", "give its --encoding");
    throw new ReadError(message, error.line);
  });
  return propose(columns, { file: relative(".", path), encoding, currency: config.currency });
}

/** Tries a proposal on the whole file, so that the message can say whether it works. */
async function unknownTable(context: InspectContext, proposal?: Proposal): Promise<UnknownTable> {
  const { duckdb, path } = context;
  const unknown = `${path}: this file is in no built-in format, so it needs a mapping`;
  if (proposal === undefined) {
    const lacks = "No header with an id, a date and an amount was found, so none is proposed";
    return new UnknownTable(`${unknown}. ${lacks}. Write one, and name it with --source NAME`);
  }
  let outcome: string;
  try {
    const source = sourceSchema.parse(proposal.settings);
    const files = await unpackFor(source, path, duckdb.scratchFile("unpacked"));
    const { records, failures } = await inspectAll(context, files);
    outcome = [`reads ${records.toLocaleString("en")} records`, ...failures].join(", but ");
  } catch (error) {
    if (!(error instanceof SurgegateError)) throw error;
    outcome = `does not read it all yet (${error.message})`;
  }
  const next =
    "Paste it under reconcile.sources, check it, and inspect the file with --source NAME";
  return new UnknownTable(`${unknown}. The proposed one ${outcome}. ${next}`, proposal);
}

async function inspectByContent(context: InspectContext, encoding: string): Promise<Inspection> {
  const plainFiles = await unpack(context.path, {
    folder: context.duckdb.scratchFile("unpacked"),
    isDataSheet: async (path) =>
      (await proposalFor(context, { path, isSheet: true }, encoding)) !== undefined,
  });
  const files: SourceFile[] = [];
  for (const file of plainFiles) {
    const source = await withFileName(context.path + file.suffix, () => recognise(file, encoding));
    if (source === undefined) {
      throw await unknownTable(context, await proposalFor(context, file, encoding));
    }
    files.push({ ...file, source });
  }
  return inspectAll(context, files);
}

function sourceNamed({ sources }: ReconcileConfig, name: string): Source {
  const source = Object.hasOwn(sources, name) ? sources[name] : undefined;
  if (source !== undefined) return source;
  const message = `reconcile.sources has no "${name}"; it has ${Object.keys(sources).join(", ") || "none"}`;
  throw new SurgegateError("unknown_source", message);
}

/** Throws an `UnknownTable`, with a proposed mapping, for a table that has no source. */
export async function inspectFile(path: string, options: InspectOptions = {}): Promise<Inspection> {
  const { config = reconcileSchema.parse({}), encoding = "utf-8" } = options;
  const source = options.source === undefined ? undefined : sourceNamed(config, options.source);
  await using scratch = await mkdtempDisposable(join(tmpdir(), "surgegate-inspect-"));
  using duckdb = await DuckDb.open(scratch.path, config.memoryMb);
  const context = { duckdb, config, path };
  return await withFileName(path, async () => {
    if (source === undefined) return inspectByContent(context, encoding);
    return inspectAll(context, await unpackFor(source, path, duckdb.scratchFile("unpacked")));
  });
}
