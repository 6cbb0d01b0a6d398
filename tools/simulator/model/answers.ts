// Collects the backend's answers into the histograms that a filter would report.
import { LATENCY_BUCKETS } from "../../../contracts/messages/filter.ts";
import type { RequestKind } from "../site.ts";

type Histograms = Map<string, number[]>;

export class Answers {
  /** The histograms of each route, for this second and then for each second to come. */
  readonly #seconds: Histograms[] = [];

  /** Records answers that took `ms` in the backend. One that also waits outside it ends later. */
  add({ route, outsideMs }: RequestKind, ms: number, count: number): void {
    if (count === 0) return;
    const endsInSeconds = Math.round(outsideMs / 1000);
    const histograms: Histograms = this.#seconds[endsInSeconds] ?? new Map();
    this.#seconds[endsInSeconds] = histograms;
    let histogram = histograms.get(route);
    if (histogram === undefined) {
      histogram = [];
      histograms.set(route, histogram);
    }
    const unbounded = Math.ceil(8 * Math.log2(ms + outsideMs));
    const bucket = Math.min(LATENCY_BUCKETS - 1, Math.max(0, unbounded));
    while (histogram.length <= bucket) histogram.push(0);
    histogram[bucket] = (histogram[bucket] ?? 0) + count;
  }

  /** Returns the answers that ended in this second, and starts the next one. */
  endSecond(): Histograms {
    return this.#seconds.shift() ?? new Map<string, number[]>();
  }
}
