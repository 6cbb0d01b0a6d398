import { setImmediate as nextTick, setTimeout as sleep } from "node:timers/promises";

export interface Loop {
  /** Cuts short the rest that is under way, or the next one. */
  wake(): void;
  /** Resolves once the turn in progress has ended. */
  stop(): Promise<void>;
}

/**
 * Runs `turn` now and then once a period, never two at once. A turn may instead give the milliseconds
 * to rest after it. A failed turn does not end the loop.
 */
export function every(
  periodMs: number,
  turn: (signal: AbortSignal) => Promise<number | void>,
  onError: (error: unknown) => void,
): Loop {
  const stopping = new AbortController();
  const { signal } = stopping;
  let waking = new AbortController();

  async function run(): Promise<void> {
    while (!signal.aborted) {
      if (waking.signal.aborted) waking = new AbortController();
      const dueMs = performance.now() + periodMs;
      const askedMs = await turn(signal).catch((error: unknown) => {
        if (!signal.aborted) onError(error);
      });
      const restMs = typeof askedMs === "number" ? askedMs : dueMs - performance.now();
      // Waking rejects the sleep. A turn may never yield to the event loop, so even no rest must.
      if (restMs <= 0 || waking.signal.aborted) await nextTick();
      else await sleep(restMs, null, { signal: waking.signal }).catch(() => {});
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
