import QuickLRU from "quick-lru";
import type { RoomRules } from "../settings.ts";

const ADDRESSES_KEPT = 50_000;

/** A token bucket of joins for each address, kept as the time at which it is full again. */
export class JoinLimit {
  readonly #fullAtMs = new QuickLRU<string, number>({ maxSize: ADDRESSES_KEPT });
  readonly #msPerJoin: number;
  readonly #burst: number;

  constructor({ perSecond, burst }: RoomRules["joinsPerAddress"]) {
    this.#msPerJoin = 1000 / perSecond;
    this.#burst = burst;
  }

  allows(address: string, nowMs: number): boolean {
    const fullAtMs = Math.max(nowMs, this.#fullAtMs.get(address) ?? 0);
    if (fullAtMs - nowMs > (this.#burst - 1) * this.#msPerJoin) return false;
    this.#fullAtMs.set(address, fullAtMs + this.#msPerJoin);
    return true;
  }
}
