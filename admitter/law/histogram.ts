// Reads the filter's latency histogram. Within a bucket, samples are taken to be evenly spread.
import { LATENCY_BUCKETS, latencyBucketTopMs } from "../../contracts/messages/filter.ts";
import { addLists, clamp, sum } from "../numbers.ts";

const TOPS_MS = Array.from({ length: LATENCY_BUCKETS }, (_, bucket) => latencyBucketTopMs(bucket));

const MIDDLES_MS = TOPS_MS.map((top, bucket) => (top + (TOPS_MS[bucket - 1] ?? 0)) / 2);
const LOG_MIDDLES = MIDDLES_MS.map((middle) => Math.log(middle));

function edgesMs(bucket: number): { low: number; width: number } {
  const low = TOPS_MS[bucket - 1] ?? 0;
  return { low, width: (TOPS_MS[bucket] ?? low) - low };
}

export function countSlowerThan(histogram: readonly number[], limitMs: number): number {
  return histogram.reduce((slower, count, bucket) => {
    const { low, width } = edgesMs(bucket);
    return slower + count * clamp((low + width - limitMs) / width, 0, 1);
  }, 0);
}

/** Returns the P99, ignoring at least the `outliers` slowest samples, or null if none is left. */
export function p99Ms(histogram: readonly number[], outliers = 0): number | null {
  let toSkip = Math.max(outliers, sum(histogram) / 100);
  for (let bucket = histogram.length - 1; bucket >= 0; bucket--) {
    const count = histogram[bucket] ?? 0;
    if (count > toSkip) {
      const { low, width } = edgesMs(bucket);
      return low + width * (1 - toSkip / count);
    }
    toSkip -= count;
  }
  return null;
}

export function totalMs(histogram: readonly number[]): number {
  return histogram.reduce((total, count, bucket) => total + count * (MIDDLES_MS[bucket] ?? 0), 0);
}

/** The weighted mean of `values`, which are in rising order, over the first `share` of the weight. */
export function lowerMean(
  values: readonly number[],
  weights: readonly number[],
  share: number,
): number | null {
  const wanted = share * sum(weights);
  let left = wanted;
  let total = 0;
  for (let index = 0; index < weights.length && left > 0; index++) {
    const taken = Math.min(weights[index] ?? 0, left);
    total += taken * (values[index] ?? 0);
    left -= taken;
  }
  return wanted > 0 ? total / wanted : null;
}

/** The geometric mean of the fastest `share` of the samples, or null if there are none. */
export function typicalMs(histogram: readonly number[], share: number): number | null {
  const logMs = lowerMean(LOG_MIDDLES, histogram, share);
  return logMs === null ? null : Math.exp(logMs);
}

/** Lets the samples in `kept` fade by `gain`, and adds the new ones. */
export function blend(kept: readonly number[], added: readonly number[], gain: number): number[] {
  const blended = [];
  for (let bucket = 0; bucket < Math.max(kept.length, added.length); bucket++) {
    const count = (kept[bucket] ?? 0) * (1 - gain) + (added[bucket] ?? 0);
    blended.push(count < 1e-6 ? 0 : count);
  }
  return blended;
}

/** Merges histograms, newest first, until there are enough samples. */
export function newestSamples(histograms: readonly number[][], enough: number): number[] {
  const taken: number[][] = [];
  let samples = 0;
  for (const histogram of histograms) {
    if (samples >= enough) break;
    taken.push(histogram);
    samples += sum(histogram);
  }
  return addLists(taken, LATENCY_BUCKETS);
}
