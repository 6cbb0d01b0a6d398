// Decides which days to judge, and judges them in order.
import { messageOf, SurgegateError } from "../../contracts/errors.ts";
import type { Run } from "../../contracts/messages/reconcile.ts";
import { addDays, type Day, dayAt, daysFrom } from "../days.ts";
import type { DeskDatabase } from "../desk/database.ts";
import { lastNight, lastRun, unfinishedRun } from "../desk/runs.ts";
import { checkNoLaterPayout, checkNoOpenGap, takeOverReversals } from "../restore/guard.ts";
import { checkInStep } from "./archive.ts";
import { finishRun, judgeDay } from "./night.ts";
import { openWorkplace, type RunOptions, type Workplace } from "./workplace.ts";

/** The nights up to `through` that no run has judged since they ended. */
export function missedNights(db: DeskDatabase, through: Day): Day[] {
  const last = lastRun(db)?.day;
  if (last === undefined) return [through];
  return daysFrom(lastNight(db) === last ? addDays(last, 1) : last, through);
}

async function runThrough(place: Workplace, through: Day): Promise<Run[]> {
  await checkNoOpenGap(place);
  await takeOverReversals(place);
  const unfinished = unfinishedRun(place.db);
  const runs = unfinished === undefined ? [] : [await finishRun(place, unfinished)];
  await checkInStep(place);
  await checkNoLaterPayout(place);

  const missed = missedNights(place.db, through);
  for (const day of missed.length > 0 ? missed : [lastRun(place.db)?.day ?? through]) {
    const onProgress = (doing: string): void => place.onProgress(`${day}: ${doing}`);
    const forDay = { ...place, onProgress };
    runs.push(await finishRun(forDay, await judgeDay(forDay, day)));
  }
  return runs;
}

/**
 * Judges every missed night up to `day`, which is yesterday unless given. With none missed, it judges
 * the last day again, which takes in late files and the desk's decisions and otherwise changes nothing.
 *
 * @example const [run] = await reconcile({ loaded, dataDir, secrets });
 */
export async function reconcile(options: RunOptions & { day?: Day }): Promise<Run[]> {
  await using cleanUp = new AsyncDisposableStack();
  const place = await openWorkplace(options, cleanUp);
  const today = dayAt(place.nowMs(), place.config.timeZone);
  const through = options.day ?? addDays(today, -1);
  if (through > today)
    throw new SurgegateError("bad_day", `${through} has not begun; today is ${today}`);

  try {
    const runs = await runThrough(place, through);
    place.db.run("UPDATE desk SET last_error = NULL");
    return runs;
  } catch (error) {
    if (!place.signal?.aborted) place.db.run("UPDATE desk SET last_error = ?", messageOf(error));
    throw error;
  }
}
