// What held the rate during a run, and for how long.
import type { Second } from "../model/run.ts";

export interface LimitingCause {
  cause: string;
  seconds: number;
  firstAtSecond: number;
  /** The reason given at that first second. */
  reason: string;
}

/** Returns the causes in order of duration, the longest first. */
export function limitingCauses(run: Second[]): LimitingCause[] {
  const causes = new Map<string, LimitingCause>();
  for (const { second, decision } of run) {
    if (decision === null || second < 0) continue;
    const { cause, reason } = decision;
    const held = causes.get(cause) ?? { cause, seconds: 0, firstAtSecond: second, reason };
    causes.set(cause, { ...held, seconds: held.seconds + 1 });
  }
  return [...causes.values()].toSorted((a, b) => b.seconds - a.seconds);
}
