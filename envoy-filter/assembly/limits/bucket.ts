/** The fraction of a bucket that browse requests may not use, so that checkouts are shed last. */
const CHECKOUT_RESERVE = 0.2;

/** The wait reported at a rate of 0, where no token comes until the admitter's next share. */
const WAIT_FOR_SHARE_MS: f64 = 1000;

/** The arithmetic of one token bucket. Its level lives in shared data, and is passed in. */
export class Bucket {
  tokens: f64 = 0;
  capacity: f64 = 0;
  private perMs: f64 = 0;

  refill(tokens: f64, elapsedMs: f64, perSecond: f64, capacity: f64): void {
    this.capacity = capacity;
    this.perMs = perSecond / 1000;
    this.tokens = isFinite(perSecond) ? min(capacity, tokens + elapsedMs * this.perMs) : Infinity;
  }

  /**
   * The level below which browse requests are shed. It reserves at least one checkout, if that
   * fits.
   */
  browseFloor(checkoutCost: f64): f64 {
    return min(this.capacity, 1 + max(checkoutCost, CHECKOUT_RESERVE * this.capacity));
  }

  /** Returns how long the bucket needs to hold that many tokens, which is 0 if it does now. */
  waitMsFor(tokens: f64): f64 {
    if (this.tokens >= tokens) return 0;
    return this.perMs > 0 ? (tokens - this.tokens) / this.perMs : WAIT_FOR_SHARE_MS;
  }
}
