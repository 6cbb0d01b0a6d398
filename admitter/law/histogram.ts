// Reads the filter's latency histogram. Within a bucket, samples are taken to be evenly spread.
import { LATENCY_BUCKETS, latencyBucketTopMs } from "../../contracts/messages/filter.ts";
import { addLists, clamp, sum } from "../numbers.ts";

const TOPS_MS = Array.from({ length: LATENCY_BUCKETS }, (_, bucket) => latencyBucketTopMs(bucket));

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
