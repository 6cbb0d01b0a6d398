// What a rewardService needs of the world. A simulation gives it its own.
import type { RedisLink } from "../../store/scripts.ts";

export interface Clock {
  nowMs(): number;
  /** Returns a way to cancel. A delay of 0 means once the input that has arrived is read. */
  after(delayMs: number, action: () => void): () => void;
}

/** The ledger's records of these ids, in order, with null for those it does not have. */
export type AskLedger = (
  campaign: string,
  transactionSns: string[],
  limitMs?: number,
) => Promise<(string | null)[]>;

export interface Dependencies {
  redis: RedisLink;
  askLedger: AskLedger;
  clock: Clock;
  newLinkId: () => string;
  drawKey: () => string;
  /** Hears of each failure that is then retried. */
  onFault: (error: unknown) => void;
}

export const systemClock: Clock = {
  nowMs: () => Date.now(),
  after(delayMs, action) {
    if (delayMs === 0) {
      const immediate = setImmediate(action);
      return () => clearImmediate(immediate);
    }
    const timer = setTimeout(action, delayMs);
    return () => clearTimeout(timer);
  },
};
