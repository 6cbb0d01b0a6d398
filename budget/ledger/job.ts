import { messageOf } from "../../contracts/errors.ts";
import { every, type Loop } from "../../service/every.ts";
import type { Logger } from "../../service/log.ts";

const RETRY_MS = 100;
const REMIND_MS = 30_000;

export interface Job extends Loop {
  /** Whether the last turn succeeded. */
  isHealthy(): boolean;
}

/** A loop that knows its health, and logs its failures sparingly. Each turn says how long to rest. */
export function startJob(log: Logger, name: string, run: () => Promise<number>): Job {
  let isHealthy = false;
  let logged: { cause: string; atMs: number } | undefined;

  async function runAndRecord(): Promise<number> {
    const delayMs = await run();
    if (logged !== undefined) log.info(`${name} goes on`);
    logged = undefined;
    isHealthy = true;
    return delayMs;
  }

  function onError(error: unknown): void {
    isHealthy = false;
    const [cause, atMs] = [messageOf(error), performance.now()];
    if (cause === logged?.cause && atMs - logged.atMs < REMIND_MS) return;
    log.error({ cause }, `${name} is held up`);
    logged = { cause, atMs };
  }

  return { ...every(RETRY_MS, runAndRecord, onError), isHealthy: () => isHealthy };
}
