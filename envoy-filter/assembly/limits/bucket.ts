/** The part of a bucket that browsing leaves for checkouts. */
const CHECKOUT_RESERVE = 0.2;

/** The wait that is quoted at a rate of 0, where only the next share can help. */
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

  /** The level below which browsing is shed: room for one checkout at least, where that fits. */
  browseFloor(checkoutCost: f64): f64 {
    return min(this.capacity, 1 + max(checkoutCost, CHECKOUT_RESERVE * this.capacity));
  }

  /** 0 when the bucket holds that many now. */
  waitMsFor(tokens: f64): f64 {
    if (this.tokens >= tokens) return 0;
    return this.perMs > 0 ? (tokens - this.tokens) / this.perMs : WAIT_FOR_SHARE_MS;
  }
}
