/** Leased tokens that are not used within this time are lost. */
export const LEASE_MS: f64 = 20;

/** Below this rate no tokens are leased, because the shared bucket's lock is rarely contended. */
export const LEASES_FROM_PER_SECOND: f64 = 500;

const MAX_LEASE: f64 = 32;

/** A batch of tokens that a worker takes in advance, so that most requests need no lock. */
export class Lease {
  private size: f64 = 1;
  private left: f64 = 0;
  private expiresAtMs: f64 = 0;

  take(nowMs: f64): bool {
    if (this.left < 1 || nowMs >= this.expiresAtMs) return false;
    this.left--;
    return true;
  }

  /** Doubles the lease if the last was used up in time, or else shrinks it to what was used. */
  nextSize(nowMs: f64): f64 {
    return nowMs < this.expiresAtMs ? min(MAX_LEASE, 2 * this.size) : this.size - this.left;
  }

  /** Starts a lease of `size` tokens, one of which is spent on the current request. */
  renew(size: f64, nowMs: f64): void {
    this.size = size;
    this.left = size - 1;
    this.expiresAtMs = nowMs + LEASE_MS;
  }
}
