// The runs that have published payouts, including those that a restore of the desk lost.
import type { Day } from "../days.ts";
import type { DeskDatabase } from "../desk/database.ts";
import { allRestores } from "../desk/restores.ts";
import { readRun } from "../desk/runs.ts";
import { payoutFileNamed } from "../restore/lost-payouts.ts";

export interface PayingRun {
  id: number;
  day: Day;
  /** Its folder in the lake. A lost run has none. */
  folder?: string;
}

async function filesOfLostRuns(db: DeskDatabase): Promise<string[]> {
  return (await allRestores(db)).flatMap(({ closed }) => closed?.files ?? []);
}

/** Newest first. A run that has not finished is left out, because its files may never be published. */
export async function payingRuns(db: DeskDatabase): Promise<PayingRun[]> {
  const own = await db
    .selectFrom("runs")
    .select(["id", "day", "folder"])
    .where("is_finished", "=", 1)
    .execute();
  const lost = (await filesOfLostRuns(db))
    .flatMap((name) => payoutFileNamed(name) ?? [])
    .map(({ run, day }) => ({ id: run, day }));
  const byId = new Map([...lost, ...own].map((run) => [run.id, run]));
  return [...byId.values()].toSorted((a, b) => b.id - a.id);
}

export async function payoutFilesOf(db: DeskDatabase, run: number): Promise<string[]> {
  const files = (await readRun(db, run))?.payout.files;
  return files ?? (await filesOfLostRuns(db)).filter((name) => payoutFileNamed(name)?.run === run);
}
