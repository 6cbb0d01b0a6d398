// What a RewardService needs from outside. The simulation replaces all of it.
import type { RedisLink } from "../../store/scripts.ts";

export interface Clock {
  nowMs(): number;
  /** Returns a function that cancels. With a delay of 0, the action runs once pending I/O is handled. */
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
  /** Called for each failure that will be retried. */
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
