import { addToCounter, defineMetric, MetricKind, setGauge } from "../host/host";
import { CurrentLimits } from "../limits/current-limits";
import { Verdict, VERDICT_CODES } from "../verdict";

/** A counter in Envoy's stats. It is flushed on each tick, which saves requests a host call. */
class Counter {
  private readonly id: u32;
  pending: f64 = 0;

  constructor(name: string) {
    this.id = defineMetric(MetricKind.Counter, `surgegate_filter_${name}_total`);
  }

  flush(): void {
    addToCounter(this.id, this.pending);
    this.pending = 0;
  }
}

function gauge(name: string): u32 {
  return defineMetric(MetricKind.Gauge, `surgegate_filter_${name}`);
}

export class Stats {
  readonly reportsAnswered: Counter = new Counter("reports_answered");
  readonly reportsFailed: Counter = new Counter("reports_failed");
  private readonly enforced: Counter[] = [];
  private readonly shadowed: Counter[] = [];
  private readonly hasShare: u32 = gauge("has_share");
  private readonly braking: u32 = gauge("braking");
  private readonly passKeys: u32 = gauge("pass_keys");

  constructor() {
    for (let verdict = 0; verdict < VERDICT_CODES.length; verdict++) {
      this.enforced.push(new Counter(VERDICT_CODES[verdict]));
      this.shadowed.push(new Counter(`shadow_${VERDICT_CODES[verdict]}`));
    }
  }

  count(verdict: Verdict, isShadow: bool): void {
    const counters = isShadow ? this.shadowed : this.enforced;
    counters[verdict].pending++;
  }

  setGauges(limits: CurrentLimits, passKeys: i32): void {
    setGauge(this.hasShare, limits.hasShare ? 1 : 0);
    setGauge(this.braking, isFinite(limits.unitsPerSecond) ? 1 : 0);
    setGauge(this.passKeys, passKeys);
  }

  flush(): void {
    this.reportsAnswered.flush();
    this.reportsFailed.flush();
    for (let verdict = 0; verdict < VERDICT_CODES.length; verdict++) {
      this.enforced[verdict].flush();
      this.shadowed[verdict].flush();
    }
  }
}
