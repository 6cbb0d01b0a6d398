import { newestSamples, p99Ms } from "../law/histogram.ts";
import { pushNewest, sum } from "../numbers.ts";

const SECONDS_KEPT = 30;
const SECONDS_MERGED = 5;
const ENOUGH_SAMPLES = 500;

/** The P99 that people are shown. Unlike the law's own, it leaves no second out. */
export class RecentLatency {
  readonly #seconds: number[][] = [];

  add(histogram: number[] = []): void {
    pushNewest(this.#seconds, histogram, SECONDS_KEPT);
  }

  /** Of one second alone, or of the one before if no report fell in it. */
  lastSecondP99Ms(): number | null {
    const [last = [], before = []] = this.#seconds;
    return p99Ms(last.length > 0 ? last : before);
  }

  p99Ms(): number | null {
    const busy = this.#seconds.filter((histogram) => sum(histogram) > 0);
    return p99Ms(newestSamples(busy.slice(0, SECONDS_MERGED), ENOUGH_SAMPLES));
  }
}
