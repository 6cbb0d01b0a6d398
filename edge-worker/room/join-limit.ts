import QuickLRU from "quick-lru";
import type { RoomRules } from "../settings.ts";
import { ADDRESS_SHARE } from "./address-share.ts";

const ADDRESSES_KEPT = 50_000;

/**
 * A token bucket of joins for each address, kept as the time at which it is full again. The joins
 * of other addresses refill it too, so that in a crowd of any size a carrier's address is not
 * refused while it is within its share.
 */
export class JoinLimit {
  readonly #fullAtMs = new QuickLRU<string, number>({ maxSize: ADDRESSES_KEPT });
  readonly #msPerJoin: number;
  readonly #burst: number;
  /** How far all the joins so far have moved the buckets' clock ahead. */
  #aheadMs = 0;

  constructor({ perSecond, burst }: RoomRules["joinsPerAddress"]) {
    this.#msPerJoin = 1000 / perSecond;
    this.#burst = burst;
  }

  allows(address: string, nowMs: number): boolean {
    const clockMs = nowMs + this.#aheadMs;
    const fullAtMs = Math.max(clockMs, this.#fullAtMs.get(address) ?? 0);
    if (fullAtMs - clockMs > (this.#burst - 1) * this.#msPerJoin) return false;
    const refillForOthersMs = Math.floor(ADDRESS_SHARE * this.#msPerJoin);
    this.#aheadMs += refillForOthersMs;
    this.#fullAtMs.set(address, fullAtMs + this.#msPerJoin + refillForOthersMs);
    return true;
  }
}
