// The source files that runs have read. Their rows are in the lake.
import type { Day } from "../days.ts";
import type { Coverage } from "../read/coverage.ts";
import type { Statement } from "../read/rows.ts";
import type { DeskDatabase } from "./database.ts";
import type { DeskTables } from "./tables.ts";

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

export async function addFile(db: DeskDatabase, file: StoredFile): Promise<void> {
  const { no, run, source, name, digest, firstDay, lastDay, coverage, statements } = file;
  const days = { first_day: firstDay, last_day: lastDay };
  const json = { coverage: JSON.stringify(coverage), statements: JSON.stringify(statements) };
  await db
    .insertInto("files")
    .values({ no, run, source, name, digest, ...days, ...json })
    .execute();
}

/**
 * The files whose column compares so with a value, in the order in which they were read.
 *
 * @example await filesWhere(db, "last_day", ">=", "2026-12-01")
 */
export async function filesWhere(
  db: DeskDatabase,
  column: keyof DeskTables["files"],
  operator: "=" | "<>" | ">=",
  value: string,
): Promise<StoredFile[]> {
  const rows = await db
    .selectFrom("files")
    .selectAll()
    .where(column, operator, value)
    .orderBy("no")
    .execute();
  return rows.map(({ first_day, last_day, coverage, statements, ...row }) => ({
    ...row,
    firstDay: first_day ?? undefined,
    lastDay: last_day ?? undefined,
    coverage: JSON.parse(coverage) as Coverage,
    statements: JSON.parse(statements) as Statement[],
  }));
}

/** The earliest day in any file that has been read from these sources. */
export async function firstDayOf(db: DeskDatabase, sources: string[]): Promise<Day | undefined> {
  const { day } = await db
    .selectFrom("files")
    .select(db.fn.min("first_day").as("day"))
    .where("source", "in", sources)
    .executeTakeFirstOrThrow();
  return day ?? undefined;
}
