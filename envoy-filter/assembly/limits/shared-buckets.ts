import { MAX_ATTEMPTS, SharedRecord } from "../host/shared-record";
import { ALLOWED, Decision, Verdict } from "../verdict";
import { CurrentLimits } from "./current-limits";
import { Bucket } from "./bucket";
import { Lease, LEASE_MS, LEASES_FROM_PER_SECOND } from "./lease";

/** Mirrors contracts/messages/filter.ts. */
export const CHECKOUT_UNITS: f64 = 5;

/** Tokens held for a refused checkout stay reserved this long after they become available. */
const HOLD_MS: f64 = 1500;

enum Field {
  RefilledAtMs,
  Requests,
  Units,
  HeldUntilMs,
  Count,
}

/**
 * The two buckets that all workers share. One enforces this Envoy's share and counts requests. The
 * other enforces the brake and counts units.
 */
export class SharedBuckets {
  private readonly record: SharedRecord;
  private readonly requests: Bucket = new Bucket();
  private readonly units: Bucket = new Bucket();
  private readonly lease: Lease = new Lease();

  constructor(
    scope: string,
    private readonly limits: CurrentLimits,
    private readonly hasCheckout: bool,
  ) {
    this.record = new SharedRecord(scope, "buckets", Field.Count);
  }

  take(isCheckout: bool, nowMs: f64): Decision {
    if (this.lease.take(nowMs)) return ALLOWED;
    for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      this.refill(nowMs);
      const decision = isCheckout ? this.decide(1, CHECKOUT_UNITS) : this.decideBrowse(nowMs);
      if (decision.verdict !== Verdict.Allowed) {
        if (isCheckout) this.holdForCheckout(nowMs + decision.waitMs, nowMs);
        return decision;
      }
      const count = this.leaseSize(nowMs);
      this.requests.tokens -= count;
      this.units.tokens -= isCheckout ? CHECKOUT_UNITS : 1;
      if (isCheckout) this.record.set(Field.HeldUntilMs, 0);
      if (this.write()) {
        this.lease.renew(count, nowMs);
        return ALLOWED;
      }
    }
    return new Decision(Verdict.OverRateLimit);
  }

  private refill(nowMs: f64): void {
    const record = this.record;
    const isNew = !record.read();
    // Another worker may have read the clock after us, and written before us.
    const elapsedMs = max(0, nowMs - record.get(Field.RefilledAtMs));
    record.set(Field.RefilledAtMs, record.get(Field.RefilledAtMs) + elapsedMs);

    const rate = this.limits.requestsPerSecond;
    // A leased token may be spent LEASE_MS late, so the burst shrinks by that much to compensate.
    const burst = rate < LEASES_FROM_PER_SECOND ? max(1, rate) : rate * (1 - LEASE_MS / 1000);
    this.requests.refill(isNew ? Infinity : record.get(Field.Requests), elapsedMs, rate, burst);
    const brake = this.limits.unitsPerSecond;
    const units = isNew ? Infinity : record.get(Field.Units);
    this.units.refill(units, elapsedMs, brake, max(CHECKOUT_UNITS, brake));
  }

  private write(): bool {
    this.record.set(Field.Requests, this.requests.tokens);
    this.record.set(Field.Units, this.units.tokens);
    return this.record.write();
  }

  /** A refusal names the limit with the longer wait. */
  private decide(requestsNeeded: f64, unitsNeeded: f64): Decision {
    const shareWaitMs = this.requests.waitMsFor(requestsNeeded);
    const brakeWaitMs = this.units.waitMsFor(unitsNeeded);
    if (brakeWaitMs > shareWaitMs) return new Decision(Verdict.OverCapacity, brakeWaitMs);
    return shareWaitMs > 0 ? new Decision(Verdict.OverRateLimit, shareWaitMs) : ALLOWED;
  }

  private decideBrowse(nowMs: f64): Decision {
    if (!this.hasCheckout) return this.decide(1, 1);
    const decision = this.decide(
      this.requests.browseFloor(1),
      this.units.browseFloor(CHECKOUT_UNITS),
    );
    const heldMs = this.isTooSmallForReserve() ? this.record.get(Field.HeldUntilMs) - nowMs : 0;
    if (heldMs <= decision.waitMs) return decision;
    return new Decision(
      this.requests.capacity < 2 ? Verdict.OverRateLimit : Verdict.OverCapacity,
      heldMs,
    );
  }

  private isTooSmallForReserve(): bool {
    return this.requests.capacity < 2 || this.units.capacity < 1 + CHECKOUT_UNITS;
  }

  /** A tiny bucket has no reserve for checkouts, so its next tokens are held for a refused one. */
  private holdForCheckout(readyAtMs: f64, nowMs: f64): void {
    if (!this.isTooSmallForReserve() || this.record.get(Field.HeldUntilMs) > nowMs) return;
    this.record.set(Field.HeldUntilMs, readyAtMs + HOLD_MS);
    this.write();
  }

  /** Near the limit tokens are taken singly, so that none is wasted and checkouts keep priority. */
  private leaseSize(nowMs: f64): f64 {
    const hasSpareTokens =
      this.requests.tokens > this.requests.capacity / 2 && !isFinite(this.units.tokens);
    const isFast = this.limits.requestsPerSecond >= LEASES_FROM_PER_SECOND;
    return hasSpareTokens && isFast ? this.lease.nextSize(nowMs) : 1;
  }
}
