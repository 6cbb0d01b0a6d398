import { messageOf } from "../../contracts/errors.ts";
import { every, type Loop } from "../../service/every.ts";
import type { Logger } from "../../service/log.ts";

const RETRY_MS = 100;
const LOG_AGAIN_MS = 30_000;

export interface Job extends Loop {
  /** Whether the last run succeeded. */
  isHealthy(): boolean;
}

/**
 * Calls `run` in a loop, and waits between calls for the milliseconds that it returns. A failure
 * that keeps happening is logged once every 30 seconds.
 */
export function startJob(log: Logger, name: string, run: () => Promise<number>): Job {
  let isHealthy = false;
  let logged: { cause: string; atMs: number } | undefined;

  async function runAndRecord(): Promise<number> {
    const delayMs = await run();
    if (logged !== undefined) log.info(`${name} has recovered`);
    logged = undefined;
    isHealthy = true;
    return delayMs;
  }

  function onError(error: unknown): void {
    isHealthy = false;
    const [cause, atMs] = [messageOf(error), performance.now()];
    if (cause === logged?.cause && atMs - logged.atMs < LOG_AGAIN_MS) return;
    log.error({ cause }, `${name} is failing`);
    logged = { cause, atMs };
  }

  return { ...every(RETRY_MS, runAndRecord, onError), isHealthy: () => isHealthy };
}
