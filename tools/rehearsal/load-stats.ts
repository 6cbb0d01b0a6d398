import { createHistogram, type RecordableHistogram } from "node:perf_hooks";
import { countOutOfOrder, type LineRecord } from "./fairness.ts";

export interface Counts {
  arrived: number;
  /** Arrivals that were skipped, because too many visitors were already active. */
  dropped: number;
  /** Visitors who are in the line now. */
  waiting: number;
  admitted: number;
  /** Visits that ran to their end. */
  completed: number;
  /** Checkouts of the built-in visit that succeeded. */
  purchases: number;
  /** Visits that failed: a request did not get the answer that it needed, or the line had ended. */
  gaveUp: number;
  /** Requests with a pass that were treated as having none. */
  thrownOut: number;
  /** Requests to the shop by visitors who had been let in, and how many of them failed. */
  requests: number;
  requestsFailed: number;
  corePayments: number;
  coreFailed: number;
  /** The slowest core payment, not counting time for which the load generator itself was stalled. */
  slowestCoreMs: number;
  /** The sum of the rewards that checkouts were told of. */
  rewardsSeen: number;
}

export interface Summary extends Counts {
  seconds: number;
  /** The P99 of shop pages, checkouts and core payments, including those that failed. */
  latencyP99Ms: number;
  coreLatencyP99Ms: number;
  calledOutOfOrder: number;
  /** How many visitors gave up for each reason. */
  failures: Record<string, number>;
}

const MAX_FAILURE_REASONS = 20;

/** The load generator's counts and latencies so far. */
export class LoadStats {
  readonly counts: Counts = {
    arrived: 0,
    dropped: 0,
    waiting: 0,
    admitted: 0,
    completed: 0,
    purchases: 0,
    gaveUp: 0,
    thrownOut: 0,
    requests: 0,
    requestsFailed: 0,
    corePayments: 0,
    coreFailed: 0,
    slowestCoreMs: 0,
    rewardsSeen: 0,
  };
  readonly line: LineRecord[] = [];
  readonly #failures = new Map<string, number>();
  readonly #startMs = performance.now();
  readonly #all = createHistogram();
  readonly #core = createHistogram();
  readonly #recent = createHistogram();

  nowMs(): number {
    return performance.now() - this.#startMs;
  }

  recordLatency(kind: "core" | "shop", sinceMs: number): void {
    const microseconds = Math.max(1, Math.round((this.nowMs() - sinceMs) * 1000));
    this.#all.record(microseconds);
    this.#recent.record(microseconds);
    if (kind === "core") this.#core.record(microseconds);
  }

  recordFailedVisit(reason: string): void {
    const isListed = this.#failures.has(reason) || this.#failures.size < MAX_FAILURE_REASONS;
    const listedAs = isListed ? reason : "other reasons";
    this.#failures.set(listedAs, (this.#failures.get(listedAs) ?? 0) + 1);
    this.counts.gaveUp += 1;
  }

  /** The P99 since this was last called. */
  takeRecentP99Ms(): number {
    const p99 = p99Ms(this.#recent);
    this.#recent.reset();
    return p99;
  }

  summary(): Summary {
    return {
      ...this.counts,
      seconds: Math.round(this.nowMs() / 1000),
      latencyP99Ms: p99Ms(this.#all),
      coreLatencyP99Ms: p99Ms(this.#core),
      calledOutOfOrder: countOutOfOrder(this.line),
      failures: Object.fromEntries(this.#failures),
    };
  }
}

function p99Ms(histogram: RecordableHistogram): number {
  return Math.round(histogram.percentile(99) / 100) / 10;
}
