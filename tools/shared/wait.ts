import { setTimeout as sleep } from "node:timers/promises";

/**
 * Polls `read` until `isDone` accepts a reading, and returns it. Errors are retried. At the time limit
 * it returns the last reading whether or not it is accepted, or throws if that read failed.
 */
export async function readUntil<Reading>(
  read: () => Promise<Reading>,
  isDone: (reading: Reading) => boolean,
  { limitMs = 60_000, signal }: { limitMs?: number; signal?: AbortSignal } = {},
): Promise<Reading> {
  const giveUpMs = performance.now() + limitMs;
  for (;;) {
    const isLast = performance.now() > giveUpMs;
    try {
      const reading = await read();
      if (isLast || isDone(reading)) return reading;
    } catch (error) {
      if (isLast) throw error;
    }
    await sleep(100, undefined, { signal });
  }
}
