// Shares calls among lanes by smooth weighted round robin. Every call adds to each lane's credit in
// proportion to its share, and the lane with the most credit makes the call and pays one for it. A
// lane with nobody to call earns nothing, so its share goes to the others.
import { MAX_SPEED_UP } from "./cursor.ts";

/** A lane can save up this many repeats, so that a long saving causes no long burst. */
const MAX_SAVED_REPEATS = 2000;

interface Balance {
  credit: number;
  /** Calls that the lane makes next, outside the round, in place of its no-shows. */
  repeats: number;
  /** How many more repeats it may have. This keeps a lane of no-shows from taking every call. */
  allowedRepeats: number;
}

export class RoundRobin<Lane> {
  readonly #balances = new Map<Lane, Balance>();

  /** Picks the lane that makes the next call, from the shares of those that can make one. */
  pick(shares: ReadonlyMap<Lane, number>): Lane | undefined {
    let totalShare = 0;
    for (const [lane, balance] of this.#balances) if (!shares.has(lane)) balance.repeats = 0;
    for (const [lane, share] of shares) {
      totalShare += share;
      const balance = this.#balanceOf(lane);
      if (balance.repeats === 0) continue;
      balance.repeats -= 1;
      return lane;
    }

    let picked: { lane: Lane; balance: Balance } | undefined;
    for (const [lane, share] of shares) {
      const balance = this.#balanceOf(lane);
      balance.credit += share / totalShare;
      if (balance.credit > (picked?.balance.credit ?? -Infinity)) picked = { lane, balance };
    }
    if (picked === undefined) return undefined;
    const { lane, balance } = picked;
    balance.credit -= 1;
    // A lane that calls alone takes nothing from the others, and so earns nothing against them.
    const allowed = shares.size === 1 ? 0 : balance.allowedRepeats + MAX_SPEED_UP - 1;
    balance.allowedRepeats = Math.min(MAX_SAVED_REPEATS, allowed);
    return lane;
  }

  /** Shares are of admissions and not of calls, so a lane calls again in place of its no-shows. */
  noteNoShows(lane: Lane, count: number): void {
    const balance = this.#balanceOf(lane);
    const repeats = Math.min(count, balance.allowedRepeats);
    balance.allowedRepeats -= repeats;
    balance.repeats += repeats;
  }

  #balanceOf(lane: Lane): Balance {
    let balance = this.#balances.get(lane);
    if (balance === undefined) {
      balance = { credit: 0, repeats: 0, allowedRepeats: 0 };
      this.#balances.set(lane, balance);
    }
    return balance;
  }
}
