// The entry point of reconciliation. It decides which days need a run, and runs them in order.
import { messageOf, SurgegateError } from "../../contracts/errors.ts";
import type { Run } from "../../contracts/messages/reconcile.ts";
import { addDays, type Day, dayAt, daysFrom } from "../days.ts";
import type { DeskDatabase } from "../desk/database.ts";
import { lastCompletedDay, lastRun, unfinishedRun } from "../desk/runs.ts";
import {
  checkNoLaterPayout,
  checkNoOpenGap,
  recoverReversalsFromLedger,
} from "../restore/guard.ts";
import { checkLakeMatchesDesk } from "./lake-objects.ts";
import { finishRun, reconcileDay } from "./reconcile-day.ts";
import { openContext, type RunOptions, type ReconcileContext } from "./context.ts";

/** The days up to `through` that have not been reconciled since they ended. */
export async function missedDays(db: DeskDatabase, through: Day): Promise<Day[]> {
  const last = (await lastRun(db))?.day;
  if (last === undefined) return [through];
  return daysFrom((await lastCompletedDay(db)) === last ? addDays(last, 1) : last, through);
}

async function runThrough(context: ReconcileContext, through: Day): Promise<Run[]> {
  await checkNoOpenGap(context);
  await recoverReversalsFromLedger(context);
  const unfinished = await unfinishedRun(context.db);
  const runs = unfinished === undefined ? [] : [await finishRun(context, unfinished)];
  await checkLakeMatchesDesk(context);
  await checkNoLaterPayout(context);

  const missed = await missedDays(context.db, through);
  const lastDay = (await lastRun(context.db))?.day ?? through;
  for (const day of missed.length > 0 ? missed : [lastDay]) {
    const onProgress = (doing: string): void => context.onProgress(`${day}: ${doing}`);
    const forDay = { ...context, onProgress };
    runs.push(await finishRun(forDay, await reconcileDay(forDay, day)));
  }
  return runs;
}

/**
 * Reconciles every missed day up to `day`, which defaults to yesterday. If none was missed, it
 * reconciles the last day again, which takes in late files and decisions and changes nothing else.
 *
 * @example const [run] = await reconcile({ loaded, dataDir, secrets });
 */
export async function reconcile(options: RunOptions & { day?: Day }): Promise<Run[]> {
  await using cleanUp = new AsyncDisposableStack();
  const context = await openContext(options, cleanUp);
  const today = dayAt(context.nowMs(), context.config.timeZone);
  const through = options.day ?? addDays(today, -1);
  if (through > today)
    throw new SurgegateError("bad_day", `${through} has not begun; today is ${today}`);

  const desk = context.db.updateTable("desk");
  try {
    const runs = await runThrough(context, through);
    await desk.set({ last_error: null }).execute();
    return runs;
  } catch (error) {
    if (!context.signal?.aborted) await desk.set({ last_error: messageOf(error) }).execute();
    throw error;
  }
}
