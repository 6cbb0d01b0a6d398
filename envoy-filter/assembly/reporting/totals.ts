// Mirrors `totalsSchema` in contracts/messages/filter.ts.
import { MAX_ATTEMPTS, SharedRecord } from "../host/shared-record";

const LATENCY_BUCKETS = 128;
const PASS_AGE_BINS: StaticArray<f64> = [0, 2, 5, 10, 20, 30, 45, 60, 80, 100, 120, 180, 300, 900];
const PASS_AGE_BIN_COUNT = 14;

export enum Total {
  ForwardedCore,
  ForwardedCheckout,
  ForwardedBrowse,
  ShedCheckout,
  ShedBrowse,
  OverPassLimit,
  WithoutPass,
  OverloadErrors,
  FirstLatency,
  FirstPassAge = FirstLatency + LATENCY_BUCKETS,
  Count = FirstPassAge + PASS_AGE_BIN_COUNT,
}

/** Counts in the VM's own memory, and adds them to the Envoy's running totals on each tick. */
export class Totals {
  private readonly pending: StaticArray<f64> = new StaticArray<f64>(Total.Count);
  private hasPending: bool = false;
  private readonly shared: SharedRecord;

  constructor(scope: string) {
    this.shared = new SharedRecord(scope, "totals", Total.Count);
  }

  add(total: Total, count: f64 = 1): void {
    this.pending[total] += count;
    this.hasPending = true;
  }

  /** Records one backend response. The status is 0 when the client gave up first. */
  addResponse(latencyMs: f64, status: i32): void {
    const bucket = latencyMs > 1 ? i32(ceil(8 * Math.log2(latencyMs))) : 0;
    this.add(Total.FirstLatency + min(bucket, LATENCY_BUCKETS - 1));
    if (status >= 502 && status <= 504) this.add(Total.OverloadErrors);
  }

  addDemand(units: f64, passAgeSeconds: f64): void {
    let bin = 0;
    while (bin + 1 < PASS_AGE_BIN_COUNT && passAgeSeconds >= PASS_AGE_BINS[bin + 1]) bin++;
    this.add(Total.FirstPassAge + bin, units);
  }

  flush(): void {
    const shared = this.shared;
    for (let attempt = 0; this.hasPending && attempt < MAX_ATTEMPTS; attempt++) {
      shared.read();
      for (let i = 0; i < Total.Count; i++) shared.set(i, shared.get(i) + this.pending[i]);
      if (!shared.write()) continue;
      this.pending.fill(0);
      this.hasPending = false;
    }
  }

  toJson(): string {
    this.shared.read();
    return `{
      "forwarded": {
        "core": ${this.one(Total.ForwardedCore)},
        "checkout": ${this.one(Total.ForwardedCheckout)},
        "browse": ${this.one(Total.ForwardedBrowse)}
      },
      "shed": { "checkout": ${this.one(Total.ShedCheckout)}, "browse": ${this.one(Total.ShedBrowse)} },
      "overPassLimit": ${this.one(Total.OverPassLimit)},
      "withoutPass": ${this.one(Total.WithoutPass)},
      "overloadErrors": ${this.one(Total.OverloadErrors)},
      "latency": [${this.range(Total.FirstLatency, Total.FirstPassAge)}],
      "unitsByPassAge": [${this.range(Total.FirstPassAge, Total.Count)}]
    }`;
  }

  private one(total: Total): string {
    return i64(this.shared.get(total)).toString();
  }

  private range(first: Total, end: Total): string {
    const counts: string[] = [];
    for (let total = first; total < end; total++) counts.push(this.one(total));
    return counts.join(",");
  }
}
