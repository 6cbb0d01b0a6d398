// One address may have 5% of a room's tickets and of its admissions, after an allowance of 20.
import QuickLRU from "quick-lru";
import { mix } from "./shuffle.ts";
import type { ShareState } from "./state.ts";

export const ADDRESS_SHARE = 0.05;
const ALLOWANCE = 20;
/** An address earns one more for every this many that the room gives out. */
const COST = 1 / ADDRESS_SHARE;
/** Only a bucket that lacks more than this many is stored, which few can do at the same time. */
const UNSTORED = 5;

/** Tickets carry this in place of the address. The key keeps visitors from choosing a collision. */
export function hashAddress(address: string, key: number): number {
  let hash = key;
  for (let index = 0; index < address.length; index++) hash = mix(hash ^ address.charCodeAt(index));
  return hash >>> 0;
}

/**
 * A token bucket for each address. It is refilled by the room's total and not by time, so the share
 * holds at any rate. Each bucket is kept as the total at which it is full again.
 */
export class AddressShare {
  /** A bucket is full again after `ALLOWANCE * COST` more, so older addresses can be forgotten. */
  readonly #fullAtTotal = new QuickLRU<number, number>({ maxSize: ALLOWANCE * COST });
  readonly #state: ShareState;

  constructor(state: ShareState) {
    this.#state = state;
    for (const { addressHash, fullAtTotal } of state.lowBuckets)
      this.#fullAtTotal.set(addressHash, fullAtTotal);
  }

  /** An exempt visitor has no hash, and is never over the share. */
  isUsedUp(addressHash: number | undefined): boolean {
    if (addressHash === undefined) return false;
    return (this.#fullAtTotal.peek(addressHash) ?? 0) - this.#state.total > (ALLOWANCE - 1) * COST;
  }

  count(addressHash: number | undefined): void {
    if (addressHash !== undefined) this.#takeFrom(addressHash);
    this.#state.total += 1;
  }

  /** An address that goes over its share while nobody else waits empties its bucket, but owes nothing. */
  #takeFrom(addressHash: number): void {
    const { total, lowBuckets } = this.#state;
    const before = Math.max(total, this.#fullAtTotal.peek(addressHash) ?? 0);
    const bucket = { addressHash, fullAtTotal: Math.min(before + COST, total + ALLOWANCE * COST) };
    this.#fullAtTotal.set(addressHash, bucket.fullAtTotal);

    const isLow = ({ fullAtTotal }: typeof bucket): boolean =>
      fullAtTotal - total > UNSTORED * COST;
    if (!isLow(bucket)) return;
    const others = lowBuckets.filter((it) => it.addressHash !== addressHash && isLow(it));
    this.#state.lowBuckets = [...others, bucket];
  }
}
