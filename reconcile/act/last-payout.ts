// The payouts folder remembers the last run that paid into it. A desk and a lake that were restored
// from one backup agree with each other, and only this shows that they are behind the bank.
import { existsSync } from "node:fs";
import { readFile, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { SurgegateError } from "../../contracts/errors.ts";
import type { Workplace } from "../run/workplace.ts";

const fileIn = (place: Workplace): string => join(place.payoutFolder, ".last-run");

export async function notePayingRun(place: Workplace, run: number): Promise<void> {
  await writeFile(`${fileIn(place)}.tmp`, `${run}\n`, { flush: true });
  await rename(`${fileIn(place)}.tmp`, fileIn(place));
}

export async function checkNoLaterPayout(place: Workplace, lastRun: number): Promise<void> {
  const file = fileIn(place);
  const paidBy = existsSync(file) ? Number(await readFile(file, "utf8")) : 0;
  if (paidBy <= lastRun) return;
  const message =
    `run ${paidBy} has paid into ${place.payoutFolder}, and the desk in ${place.dataDir} does not ` +
    "know of it, so a run would pay those sales again. Check --data, or restore a later backup. " +
    `If there is none, remove ${file}, and take what was already sent out of the next payout files.`;
  throw new SurgegateError("desk_behind", message);
}
