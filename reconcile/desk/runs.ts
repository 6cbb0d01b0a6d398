// The runs that have been made, and the files that they read.
import type { Run, RunPage } from "../../contracts/messages/reconcile.ts";
import type { Day } from "../days.ts";
import type { Coverage } from "../read/coverage.ts";
import type { Statement } from "../read/rows.ts";
import type { DeskDatabase } from "./database.ts";

const RUNS_A_PAGE = 50;

export interface RunRow {
  id: number;
  day: Day;
  /** In the lake. */
  folder: string;
}

export interface StoredFile {
  no: number;
  run: number;
  source: string;
  name: string;
  digest: string;
  firstDay?: Day;
  lastDay?: Day;
  coverage: Coverage;
  statements: Statement[];
}

export function firstRun(db: DeskDatabase): RunRow | undefined {
  return db.get("SELECT id, day, folder FROM runs ORDER BY id LIMIT 1");
}

export function lastRun(db: DeskDatabase): RunRow | undefined {
  return db.get("SELECT id, day, folder FROM runs ORDER BY id DESC LIMIT 1");
}

export function unfinishedRun(db: DeskDatabase): RunRow | undefined {
  return db.get("SELECT id, day, folder FROM runs WHERE NOT is_finished");
}

export function runsFrom(db: DeskDatabase, id: number): RunRow[] {
  return db.all("SELECT id, day, folder FROM runs WHERE id >= ? ORDER BY id", id);
}

/** The last day that was judged after it had ended. */
export function lastCompletedDay(db: DeskDatabase): Day | undefined {
  return db.get<RunRow>("SELECT day FROM runs WHERE day_had_ended ORDER BY id DESC LIMIT 1")?.day;
}

export function readRun(db: DeskDatabase, id: number): Run | undefined {
  const row = db.get<{ summary: string }>("SELECT summary FROM runs WHERE id = ?", id);
  return row && (JSON.parse(row.summary) as Run);
}

export function listRuns(db: DeskDatabase, before?: number): Pick<RunPage, "runs" | "next"> {
  const sql = `SELECT json_remove(summary, '$.files', '$.findings') AS summary FROM runs
    WHERE id < ? ORDER BY id DESC LIMIT ${RUNS_A_PAGE}`;
  const rows = db.all<{ summary: string }>(sql, before ?? Number.MAX_SAFE_INTEGER);
  const runs = rows.map((row) => JSON.parse(row.summary) as RunPage["runs"][number]);
  const oldest = runs.at(-1)?.id ?? 1;
  return { runs, next: oldest > 1 ? oldest : null };
}

export function addFile(
  db: DeskDatabase,
  { firstDay, lastDay, coverage, statements, ...file }: StoredFile,
): void {
  const json = { coverage: JSON.stringify(coverage), statements: JSON.stringify(statements) };
  const { no, run, source, name, digest } = file;
  const days = { first_day: firstDay, last_day: lastDay };
  db.insert("files", { no, run, source, name, digest, ...days, ...json });
}

function filesWhere(db: DeskDatabase, condition: string, ...values: string[]): StoredFile[] {
  type Row = Omit<StoredFile, "coverage" | "statements"> & { coverage: string; statements: string };
  const sql = `SELECT *, last_day AS lastDay FROM files WHERE ${condition} ORDER BY no`;
  return db.all<Row>(sql, ...values).map((row) => ({
    ...row,
    coverage: JSON.parse(row.coverage) as Coverage,
    statements: JSON.parse(row.statements) as Statement[],
  }));
}

/** Those that reach this day or a later one. */
export function filesSince(db: DeskDatabase, day: Day): StoredFile[] {
  return filesWhere(db, "last_day >= ?", day);
}

export function filesWithStatements(db: DeskDatabase): StoredFile[] {
  return filesWhere(db, "statements <> '[]'");
}

/** The earliest day in the files of this source that have been read. */
export function firstDayOf(db: DeskDatabase, source: string): Day | undefined {
  const sql = "SELECT min(first_day) AS day FROM files WHERE source = ?";
  return db.get<{ day: Day | null }>(sql, source)?.day ?? undefined;
}

export function filesOf(db: DeskDatabase, source: string): StoredFile[] {
  return filesWhere(db, "source = ?", source);
}
