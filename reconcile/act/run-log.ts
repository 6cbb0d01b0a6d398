// Keeps a log of runs in hidden files in the payouts folder. A desk and a lake that were restored
// from one backup agree with each other, so only this log shows which runs came after the backup.
import { existsSync } from "node:fs";
import { appendFile, mkdir, open, readFile, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { markAsOriginal, originOf } from "../../service/copied-database.ts";
import type { LoggedDecision } from "../desk/logged-decisions.ts";

export interface LoggedRun {
  run: number;
  /** The names of its payout files. */
  files: string[];
  /** What people decided since the run before, and the payments that it reversed. */
  decisions: LoggedDecision[];
}

const logIn = (payoutFolder: string): string => join(payoutFolder, ".runs.jsonl");
const lastPayingRunIn = (payoutFolder: string): string => join(payoutFolder, ".last-run");

/** Call this before the run's files can be seen. Logging a run again does no harm. */
export async function logRun(payoutFolder: string, logged: LoggedRun): Promise<void> {
  await mkdir(payoutFolder, { recursive: true });
  // The line break comes first, so that a line which a crash cut short cannot swallow this one.
  await appendFile(logIn(payoutFolder), `\n${JSON.stringify(logged)}`, {
    flush: true,
    mode: 0o600,
  });
  markAsOriginal(logIn(payoutFolder));
  if (logged.files.length === 0) return;
  const file = lastPayingRunIn(payoutFolder);
  await writeFile(`${file}.tmp`, `${logged.run}\n`, { flush: true });
  await rename(`${file}.tmp`, file);
}

/** A log that was itself put back from a backup cannot show that no run came after its last line. */
export function isRunLogOriginal(payoutFolder: string): boolean {
  return originOf(logIn(payoutFolder)) === "original";
}

/** The number of the last run that published a payout file here, or 0 if none has. */
export async function lastPayingRun(payoutFolder: string): Promise<number> {
  const file = lastPayingRunIn(payoutFolder);
  return existsSync(file) ? Number(await readFile(file, "utf8")) : 0;
}

/** The logged runs from number `first` on, in order. */
export async function loggedRunsFrom(payoutFolder: string, first: number): Promise<LoggedRun[]> {
  if (!existsSync(logIn(payoutFolder))) return [];
  const runs = new Map<number, LoggedRun>();
  await using log = await open(logIn(payoutFolder));
  for await (const line of log.readLines()) {
    try {
      const logged = JSON.parse(line) as LoggedRun;
      if (logged.run >= first) runs.set(logged.run, logged);
    } catch {
      // The first line is empty. Any other broken line was cut by a crash, before its run
      // published.
    }
  }
  return [...runs.values()].toSorted((a, b) => a.run - b.run);
}
