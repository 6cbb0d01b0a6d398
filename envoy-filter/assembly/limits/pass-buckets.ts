// The rate limit of each pass. Envoy can never delete shared data, so passes are hashed into a
// fixed table of buckets. A slot has one owner, which is replaced only when its bucket is full.
// Another pass in that slot has no limit of its own, so a collision never causes a refusal.
import { MAX_ATTEMPTS, SharedRecord } from "../host/shared-record";
import { CurrentLimits } from "./current-limits";
import { Bucket } from "./bucket";

const SLOTS: u64 = 16384;

enum Field {
  Owner,
  RefilledAtMs,
  Tokens,
  Count,
}

export class PassBuckets {
  private readonly slot: SharedRecord;
  private readonly bucket: Bucket = new Bucket();
  private passId: u64 = 0;
  private isOwner: bool = false;

  constructor(
    scope: string,
    private readonly limits: CurrentLimits,
  ) {
    this.slot = new SharedRecord(scope, "passes", Field.Count);
  }

  /** Returns how long the pass must wait for a token, or 0. It does not take the token. */
  peek(passId: u64, nowMs: f64): f64 {
    // The id is cut to 53 bits, because a shared field is an f64.
    this.passId = passId >> 11;
    return this.refill(nowMs);
  }

  /** Takes the token that `peek` found. Returns a wait if another worker has taken it since. */
  take(nowMs: f64): f64 {
    for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      if (!this.isOwner) return 0;
      this.slot.set(Field.Owner, f64(this.passId));
      this.slot.set(Field.Tokens, this.bucket.tokens - 1);
      if (this.slot.write()) return 0;
      const waitMs = this.refill(nowMs);
      if (waitMs > 0) return waitMs;
    }
    return 1;
  }

  private refill(nowMs: f64): f64 {
    const slot = this.slot;
    const tokens = slot.read(u16(this.passId % SLOTS)) ? slot.get(Field.Tokens) : Infinity;
    const elapsedMs = max(0, nowMs - slot.get(Field.RefilledAtMs));
    slot.set(Field.RefilledAtMs, slot.get(Field.RefilledAtMs) + elapsedMs);
    const burst = max(1, this.limits.passBurst);
    this.bucket.refill(tokens, elapsedMs, this.limits.passPerSecond, burst);
    this.isOwner = slot.get(Field.Owner) === f64(this.passId) || this.bucket.tokens >= burst;
    return this.isOwner ? this.bucket.waitMsFor(1) : 0;
  }
}
