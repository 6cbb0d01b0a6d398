// A histogram of waits, from joining to admission. A room counts into it, and the admitter takes
// percentiles of any period from the differences between two reports.
const BUCKETS_PER_DOUBLING = 8;

/** Admissions by bucket. Empty buckets are left out. */
export type WaitCounts = Record<string, number>;

/** Bucket 0 holds the waits of up to a second. */
export function waitBucket(waitMs: number): number {
  return Math.round(BUCKETS_PER_DOUBLING * Math.log2(Math.max(1, waitMs / 1000)));
}

/** The wait within which `share` of the admissions came, or null if there were none. */
export function waitPercentile(counts: WaitCounts, share: number): number | null {
  // An object lists its integer keys in ascending order.
  const buckets = Object.entries(counts);
  let rank = share * buckets.reduce((total, [, count]) => total + count, 0);
  for (const [bucket, count] of buckets) {
    rank -= count;
    if (rank <= 0) return 2 ** (Number(bucket) / BUCKETS_PER_DOUBLING);
  }
  return null;
}
