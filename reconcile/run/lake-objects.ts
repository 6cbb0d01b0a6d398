// What a run keeps in the lake, and gets back from it.
//
//   commits/000012.json                    which desk made run 12, and in which folder
//   runs/000012-TOKEN/source-7.parquet     the rows of file 7
//   runs/000012-TOKEN/results.parquet      each payment's and deposit's class, and what was paid
//   runs/000012-TOKEN/open-*.parquet       what the next run must classify again
import { randomUUID } from "node:crypto";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { invariant, SurgegateError } from "../../contracts/errors.ts";
import type { Day } from "../days.ts";
import { lastRunNumber } from "../desk/restores.ts";
import { lastRun, type RunRow, runsFrom } from "../desk/runs.ts";
import type { Tables } from "../match/engine.ts";
import type { History } from "../match/related-records.ts";
import { withCorrectedCurrencies } from "./corrected-currencies.ts";
import type { FreshFile } from "./ingest.ts";
import type { RunContext, ReconcileContext } from "./context.ts";
import { filesWhere } from "../desk/files.ts";

const FORMAT = 1;

const numbered = (id: number): string => String(id).padStart(6, "0");
const commitName = (id: number): string => `commits/${numbered(id)}.json`;

/**
 * Each attempt gets its own folder, because a crashed attempt leaves objects that cannot be
 * replaced.
 */
export function newRunFolder(id: number): string {
  return `runs/${numbered(id)}-${randomUUID().slice(0, 8)}`;
}

async function commitText({ db }: ReconcileContext, { folder }: RunRow): Promise<string> {
  const desk = await db.selectFrom("desk").select("id").executeTakeFirst();
  return JSON.stringify({ format: FORMAT, desk: desk?.id, folder });
}

async function readCommit(
  { lake, scratch }: ReconcileContext,
  id: number,
): Promise<string | undefined> {
  const file = join(scratch, "commit.json");
  return (await lake.get(commitName(id), file)) ? readFile(file, "utf8") : undefined;
}

function lakeMismatch({ lake, dataDir }: ReconcileContext, how: string): SurgegateError {
  const message =
    `the lake at ${lake.location} ${how} the desk in ${dataDir}, so a run could pay a sale twice. ` +
    'Check --data and reconcile.lake. If the desk was restored, run "surgegate gap declare".';
  return new SurgegateError("lake_out_of_step", message);
}

/**
 * Refuses to run if the desk and the lake know different runs, because one of them lacks a payout.
 */
export async function checkLakeMatchesDesk(context: ReconcileContext): Promise<void> {
  const last = await lastRun(context.db);
  if (
    last !== undefined &&
    (await readCommit(context, last.id)) !== (await commitText(context, last))
  ) {
    throw lakeMismatch(context, `lacks run ${last.id} of`);
  }
  if ((await readCommit(context, (await lastRunNumber(context.db)) + 1)) !== undefined) {
    throw lakeMismatch(context, "has runs unknown to");
  }
}

/**
 * Claims the run's number in the lake. If two copies of a desk run at once, only one can write this
 * object, and only that one goes on to publish its payouts.
 */
export async function writeCommitMarker(context: ReconcileContext, run: RunRow): Promise<void> {
  const file = join(context.scratch, "commit.json");
  await writeFile(file, await commitText(context, run));
  if (await context.lake.put(commitName(run.id), file)) return;
  if ((await readCommit(context, run.id)) !== (await commitText(context, run))) {
    throw lakeMismatch(context, `has another run ${run.id} than`);
  }
}

async function download(context: RunContext, folder: string, name: string): Promise<string> {
  context.signal?.throwIfAborted();
  const file = context.duckdb.scratchFile(`${name}.parquet`);
  const isFound = await context.lake.get(`${folder}/${name}.parquet`, file);
  if (isFound) return withCorrectedCurrencies(context, file);
  throw new SurgegateError(
    "lake_unreadable",
    `${context.lake.location} has lost ${folder}/${name}.parquet`,
  );
}

/**
 * Downloads the source files that have records from `since` on, and the results of every run from
 * the first that read one of them. An earlier record is therefore never loaded without the result
 * that says whether it was paid.
 */
export async function fetchHistory(context: RunContext, since: Day): Promise<History> {
  const history: History = { sources: new Map(), results: [] };
  const last = await lastRun(context.db);
  if (last === undefined) return history;

  const files = await filesWhere(context.db, "last_day", ">=", since);
  const sinceFirstFile = await runsFrom(context.db, files[0]?.run ?? context.id);
  const runs = new Map(sinceFirstFile.map((run) => [run.id, run]));
  for (const file of files) {
    history.sources.set(
      file.no,
      await download(context, runs.get(file.run)?.folder ?? "", `source-${file.no}`),
    );
  }
  for (const run of runs.values())
    history.results.push(await download(context, run.folder, "results"));
  const open = {
    ids: await download(context, last.folder, "open-ids"),
    records: await download(context, last.folder, "open-records"),
    results: await download(context, last.folder, "open-results"),
  };
  return { ...history, open };
}

export async function storeRun(
  context: RunContext,
  fresh: readonly FreshFile[],
  tables: Tables,
): Promise<void> {
  const files = {
    ...Object.fromEntries(fresh.map((file) => [`source-${file.no}`, file.rows])),
    results: tables.results?.[0],
    "open-ids": tables.open_ids?.[0],
    "open-records": tables.open_records?.[0],
    "open-results": await context.duckdb.save("open", "FROM results WHERE id IN (FROM open_ids)"),
  };
  for (const [name, file] of Object.entries(files)) {
    context.signal?.throwIfAborted();
    const isStored =
      file !== undefined && (await context.lake.put(`${context.folder}/${name}.parquet`, file));
    invariant(isStored, `${name} was not stored in the lake`);
  }
}
