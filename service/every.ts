import { setTimeout as sleep } from "node:timers/promises";

export interface Loop {
  /** Resolves once the turn in progress has ended. */
  stop(): Promise<void>;
}

/** Runs `turn` now and then once a period, never two at once. A failed turn does not end the loop. */
export function every(
  periodMs: number,
  turn: (signal: AbortSignal) => Promise<void>,
  onError: (error: unknown) => void,
): Loop {
  const stopping = new AbortController();
  const { signal } = stopping;

  async function run(): Promise<void> {
    while (!signal.aborted) {
      const dueMs = performance.now() + periodMs;
      await turn(signal).catch((error: unknown) => {
        if (!signal.aborted) onError(error);
      });
      // Stopping rejects the sleep, and the loop's condition sees why.
      await sleep(Math.max(0, dueMs - performance.now()), null, { signal }).catch(() => {});
    }
  }

  const running = run();
  return {
    stop: () => {
      stopping.abort();
      return running;
    },
  };
}
