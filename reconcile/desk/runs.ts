// Queries of the runs that the desk has recorded.
import { type SelectQueryBuilder, sql } from "kysely";
import type { Run, RunPage } from "../../contracts/messages/reconcile.ts";
import type { Day } from "../days.ts";
import type { DeskDatabase } from "./database.ts";
import type { DeskTables } from "./tables.ts";

const RUNS_PER_PAGE = 50;

export interface RunRow {
  id: number;
  day: Day;
  /** The run's folder in the lake. */
  folder: string;
}

type RunsQuery = SelectQueryBuilder<DeskTables, "runs", RunRow>;

const runs = (db: DeskDatabase): RunsQuery => db.selectFrom("runs").select(["id", "day", "folder"]);

export function firstRun(db: DeskDatabase): Promise<RunRow | undefined> {
  return runs(db).orderBy("id").limit(1).executeTakeFirst();
}

export function lastRun(db: DeskDatabase): Promise<RunRow | undefined> {
  return runs(db).orderBy("id", "desc").limit(1).executeTakeFirst();
}

/** A run that committed, but stopped before it had published its payouts, actions and reports. */
export function unfinishedRun(db: DeskDatabase): Promise<RunRow | undefined> {
  return runs(db).where("is_finished", "=", 0).executeTakeFirst();
}

export function runsFrom(db: DeskDatabase, id: number): Promise<RunRow[]> {
  return runs(db).where("id", ">=", id).orderBy("id").execute();
}

/** The last day that was reconciled after it had ended. */
export async function lastCompletedDay(db: DeskDatabase): Promise<Day | undefined> {
  const completed = runs(db).where("day_had_ended", "=", 1);
  return (await completed.orderBy("id", "desc").limit(1).executeTakeFirst())?.day;
}

export async function readRun(db: DeskDatabase, id: number): Promise<Run | undefined> {
  const row = await runs(db).select("summary").where("id", "=", id).executeTakeFirst();
  return row && (JSON.parse(row.summary) as Run);
}

export async function listRuns(
  db: DeskDatabase,
  before = Number.MAX_SAFE_INTEGER,
): Promise<Pick<RunPage, "runs" | "next">> {
  const rows = await db
    .selectFrom("runs")
    .select(sql<string>`json_remove(summary, '$.files', '$.findings')`.as("summary"))
    .where("id", "<", before)
    .orderBy("id", "desc")
    .limit(RUNS_PER_PAGE)
    .execute();
  const page = rows.map((row) => JSON.parse(row.summary) as RunPage["runs"][number]);
  const oldest = page.at(-1)?.id ?? 1;
  return { runs: page, next: oldest > 1 ? oldest : null };
}
