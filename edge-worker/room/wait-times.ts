import type { RoomReport } from "../../contracts/messages/room.ts";
import { waitBucket, type WaitCounts } from "../../contracts/messages/wait-counts.ts";

const WAITS_KEPT = 1000;

/** How long the latest visitors waited, from joining to admission. */
export class WaitTimes {
  /** Every wait since the room's object started, for the report of an event. */
  readonly counts: WaitCounts = {};
  readonly #waitsMs: number[] = [];
  #count = 0;

  add(waitMs: number): void {
    this.#waitsMs[this.#count++ % WAITS_KEPT] = Math.max(0, waitMs);
    const bucket = waitBucket(waitMs);
    this.counts[bucket] = (this.counts[bucket] ?? 0) + 1;
  }

  percentiles(): RoomReport["waitSeconds"] {
    if (this.#count === 0) return null;
    const sorted = this.#waitsMs.toSorted((a, b) => a - b);
    const at = (share: number): number =>
      (sorted[Math.ceil(share * sorted.length) - 1] ?? 0) / 1000;
    return { p50: at(0.5), p90: at(0.9), p99: at(0.99) };
  }
}
