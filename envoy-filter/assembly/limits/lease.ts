/** Tokens that are not used by then are lost. */
export const LEASE_MS: f64 = 20;

/** Below this rate, the shared lock is taken too seldom to matter. */
export const LEASES_FROM_PER_SECOND: f64 = 500;

const MAX_LEASE: f64 = 32;

/** Tokens that one worker has taken ahead, so that most requests skip the shared bucket's lock. */
export class Lease {
  private size: f64 = 1;
  private left: f64 = 0;
  private expiresAtMs: f64 = 0;

  take(nowMs: f64): bool {
    if (this.left < 1 || nowMs >= this.expiresAtMs) return false;
    this.left--;
    return true;
  }

  /** Doubles while leases are used up in time, and else shrinks to what was used. */
  nextSize(nowMs: f64): f64 {
    return nowMs < this.expiresAtMs ? min(MAX_LEASE, 2 * this.size) : this.size - this.left;
  }

  /** One of the tokens goes to the request at hand. */
  renew(size: f64, nowMs: f64): void {
    this.size = size;
    this.left = size - 1;
    this.expiresAtMs = nowMs + LEASE_MS;
  }
}
