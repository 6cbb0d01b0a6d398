import { newestSamples, p99Ms } from "../law/histogram.ts";
import { pushNewest, sum } from "../numbers.ts";

const SECONDS_KEPT = 30;
const SECONDS_MERGED = 5;
const ENOUGH_SAMPLES = 500;

/** The P99 shown to operators. Unlike the control law's, it includes overloaded seconds. */
export class RecentLatency {
  readonly #seconds: number[][] = [];

  add(histogram: number[] = []): void {
    pushNewest(this.#seconds, histogram, SECONDS_KEPT);
  }

  /** Returns the P99 of the last second, or of the one before if the last had no report. */
  lastSecondP99Ms(): number | null {
    const [last = [], before = []] = this.#seconds;
    return p99Ms(last.length > 0 ? last : before);
  }

  p99Ms(): number | null {
    const busy = this.#seconds.filter((histogram) => sum(histogram) > 0);
    return p99Ms(newestSamples(busy.slice(0, SECONDS_MERGED), ENOUGH_SAMPLES));
  }
}
