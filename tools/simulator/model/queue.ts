// What the two models of a backend's queue have in common.
import type { Conditions, RequestKind, Site } from "../site.ts";

/** The work of a request is log-normal. This is its median, as a fraction of its mean. */
export const medianOfMean = ({ workSigma }: Site): number => Math.exp(-(workSigma ** 2) / 2);

export interface QueueResult {
  timedOut: number;
  utilisation: number;
  /** The work that is still waiting for a worker at the end of the second. */
  backlogUnits: number;
  /** The mean time that this second's answers lost to other requests, and that their work took. */
  delayMs: number;
  workMs: number;
}

export interface Queue {
  /** Runs one second, in which the backend can do `speed` units of work. */
  serve(kinds: RequestKind[], sent: number[], speed: number, conditions: Conditions): QueueResult;
}
