// The shape of every drill's load. It is counted in purchases, so a slow machine only takes longer.
import { setTimeout as sleep } from "node:timers/promises";
import { vi } from "vitest";

export const REWARD = 500;
/** The budget, in grants. It is four seconds of load. */
export const GRANTS = 400;
/** `maxUnbooked`, in grants. The default 1% of so small a budget would make every drill slow. */
export const CEILING = 20;
export const BATCH = 10;
const BATCH_EVERY_MS = 100;

/** Waits until `check` returns a truthy value without throwing. */
export function until(check) {
  const given = async () => (await check()) || Promise.reject(new Error(`never: ${String(check)}`));
  return vi.waitFor(given, { timeout: 240_000, interval: 100 });
}

/** Sends each design `count` new purchases, 100 a second, whether or not they are answered. */
export async function sendLoad(designs, count) {
  const batches = [];
  for (let sent = 0; sent < count; sent += BATCH) {
    batches.push(...designs.map((design) => design.sendBatch()));
    await sleep(BATCH_EVERY_MS);
  }
  await Promise.all(batches);
}
