// The hard limit on admissions: a token bucket that holds one second's rate, and at least one.
import type { RoomState } from "./state.ts";

type Bucket = RoomState["bucket"];

export function tokensIn(bucket: Bucket, admitPerSecond: number, nowMs: number): number {
  if (admitPerSecond === 0) return 0;
  const earned = ((nowMs - bucket.atMs) * admitPerSecond) / 1000;
  return Math.min(Math.max(1, admitPerSecond), bucket.tokens + earned);
}

export function afterTaking(
  count: number,
  bucket: Bucket,
  admitPerSecond: number,
  nowMs: number,
): Bucket {
  return { tokens: tokensIn(bucket, admitPerSecond, nowMs) - count, atMs: nowMs };
}
