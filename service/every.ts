import { setImmediate as yieldToEventLoop, setTimeout as sleep } from "node:timers/promises";

export interface Loop {
  /** Ends the current wait at once. If the task is running, the wait after it is skipped. */
  wake(): void;
  /** Resolves once the task, if it is running, has finished. */
  stop(): Promise<void>;
}

/**
 * Runs `task` now and then once a period, never twice at the same time. The task may return the
 * milliseconds to wait instead of the period. A task that fails does not end the loop.
 */
export function every(
  periodMs: number,
  task: (signal: AbortSignal) => Promise<number | void>,
  onError: (error: unknown) => void,
): Loop {
  const stopping = new AbortController();
  const { signal } = stopping;
  let waking = new AbortController();

  async function run(): Promise<void> {
    while (!signal.aborted) {
      if (waking.signal.aborted) waking = new AbortController();
      const dueMs = performance.now() + periodMs;
      const requestedMs = await task(signal).catch((error: unknown) => {
        if (!signal.aborted) onError(error);
      });
      const delayMs = typeof requestedMs === "number" ? requestedMs : dueMs - performance.now();
      // `wake` rejects the sleep. Even with no delay the loop yields, so that it cannot starve I/O.
      if (delayMs <= 0 || waking.signal.aborted) await yieldToEventLoop();
      else await sleep(delayMs, null, { signal: waking.signal }).catch(() => {});
    }
  }

  const running = run();
  return {
    wake: () => waking.abort(),
    stop: () => {
      stopping.abort();
      waking.abort();
      return running;
    },
  };
}
