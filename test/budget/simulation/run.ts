import { inParallel } from "../../support/http.ts";
import { runHistory } from "./history.ts";

/** Histories share nothing, so several can wait for Redis at once. */
const AT_ONCE = 32;

export function seedsFrom(first, count) {
  return Array.from({ length: count }, (_, index) => first + index);
}

export function runHistories(runner, seeds, onResult = (_result) => {}) {
  return inParallel(seeds.length, AT_ONCE, async (index) => {
    const result = await runHistory(runner, seeds[index]);
    onResult(result);
    return result;
  });
}

export function describeFailure({ seed, kind, failure }, plant?: string) {
  const planted = plant === undefined ? "" : ` --plant ${plant}`;
  return `${failure} (${kind})\n  replay: npm run simulate:budget -- --seed ${seed}${planted}`;
}

export function failuresOf(results) {
  return results.filter((result) => result.failure).map((result) => describeFailure(result));
}
