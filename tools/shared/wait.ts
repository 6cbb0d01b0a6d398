import { setTimeout as sleep } from "node:timers/promises";

/**
 * Reads until `isDone`, and gives that reading. When time is up it gives the last one, or throws
 * if that failed.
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
