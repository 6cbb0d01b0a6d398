// Gathers purchases into batches, and tries each again until it has an answer or its deadline passes.
import type { GrantResult, SidecarScripts } from "../../store/sidecar-scripts.ts";
import type { GrantRequest } from "../../rules/grant-request.ts";
import { decodeRecord } from "../../rules/record.ts";
import { awaitsPurchase, isWhollyRefunded } from "../../rules/refund.ts";
import { answerTo, DEADLINE_MS, PENDING, type RewardResult } from "./answers.ts";
import type { Dependencies } from "./dependencies.ts";

const BATCH_SIZE = 128;
const BATCHES_IN_FLIGHT = 2;
const RETRY_MS = 4;
/** With this many purchases waiting, a new one would miss its deadline, so it is `pending` at once. */
const CAPACITY = 20_000;

interface Waiter {
  request: GrantRequest;
  arrival: number;
  dueMs: number;
  /** Cleared once the purchase has been answered. */
  resolve: ((answer: RewardResult) => void) | undefined;
}

const isWaiting = (waiter: Waiter): boolean => waiter.resolve !== undefined;

function settle(waiter: Waiter, answer: RewardResult): void {
  waiter.resolve?.(answer);
  waiter.resolve = undefined;
}

/** Answers from a record. Returns false for a tombstone of partial refunds, which the grant must replace. */
function settleFromRecord(waiter: Waiter, text: string): boolean {
  const { request } = waiter;
  const { purchase } = request;
  const record = decodeRecord(purchase.transactionSn, text);
  if (!awaitsPurchase(record)) {
    settle(waiter, answerTo(purchase, record));
    return true;
  }
  request.replaces = text;
  if (isWhollyRefunded({ ...record, purchase })) request.refusal = "voided";
  return false;
}

export class GrantQueue {
  readonly #campaign: string;
  readonly #scripts: SidecarScripts;
  readonly #dependencies: Dependencies;
  /** Every purchase from the oldest unanswered one on, in order of deadline. */
  #all: Waiter[] = [];
  /** Purchases to send in the next batch. */
  #ready: Waiter[] = [];
  /** Purchases that met the ceiling or a fault, and will be retried after a delay. */
  #toRetry: Waiter[] = [];
  /** Purchases whose answers Redis may have dropped, so the ledger must be asked about them. */
  #toLookUp: { waiter: Waiter; answersVersion: string }[] = [];
  #isLookingUp = false;
  #arrivals = 0;
  #inFlight = 0;
  #isSendDue = false;
  #isRetryDue = false;
  #isExpiryDue = false;

  constructor(campaign: string, scripts: SidecarScripts, dependencies: Dependencies) {
    this.#campaign = campaign;
    this.#scripts = scripts;
    this.#dependencies = dependencies;
  }

  decide(request: GrantRequest, nowMs: number): Promise<RewardResult> {
    if (this.#ready.length + this.#toRetry.length >= CAPACITY) return Promise.resolve(PENDING);
    return new Promise((resolve) => {
      const dueMs = nowMs + DEADLINE_MS;
      const waiter = { request, arrival: this.#arrivals++, dueMs, resolve };
      this.#all.push(waiter);
      this.#ready.push(waiter);
      if (!this.#isExpiryDue) this.#expireAt(waiter.dueMs);
      this.#sendSoon();
    });
  }

  // One timer serves every deadline. When it fires, its deadline has passed even if the clock was set back.
  #expireAt(dueMs: number): void {
    this.#isExpiryDue = true;
    const { clock } = this.#dependencies;
    const delayMs = Math.min(DEADLINE_MS, Math.max(1, dueMs - clock.nowMs()));
    clock.after(delayMs, () => {
      const passedMs = Math.max(dueMs, clock.nowMs());
      for (const waiter of this.#all) if (waiter.dueMs <= passedMs) settle(waiter, PENDING);
      this.#all = this.#all.filter(isWaiting);
      this.#ready = this.#ready.filter(isWaiting);
      this.#isExpiryDue = false;
      if (this.#all[0]) this.#expireAt(this.#all[0].dueMs);
    });
  }

  #sendSoon(): void {
    if (this.#isSendDue) return;
    this.#isSendDue = true;
    this.#dependencies.clock.after(0, () => {
      this.#isSendDue = false;
      this.#send();
    });
  }

  #send(): void {
    // New purchases wait for a retry that is due, so that they cannot take money ahead of older ones.
    while (!this.#isRetryDue && this.#inFlight < BATCHES_IN_FLIGHT && this.#ready.length > 0) {
      void this.#run(this.#ready.splice(0, BATCH_SIZE));
    }
    this.#retrySoon();
  }

  #retrySoon(): void {
    if (this.#isRetryDue || this.#toRetry.length === 0) return;
    this.#isRetryDue = true;
    this.#dependencies.clock.after(RETRY_MS, () => {
      this.#isRetryDue = false;
      this.#toRetry = this.#toRetry.filter(isWaiting).sort((a, b) => a.arrival - b.arrival);
      // Only the oldest batch is retried, so a backlog neither floods Redis nor delays replays.
      if (this.#inFlight < BATCHES_IN_FLIGHT) {
        this.#ready.unshift(...this.#toRetry.splice(0, BATCH_SIZE));
      }
      this.#send();
    });
  }

  async #run(batch: Waiter[]): Promise<void> {
    this.#inFlight++;
    try {
      const requests = batch.map((waiter) => waiter.request);
      const { answersVersion, result } = await this.#scripts.grant(requests);
      this.#handleResults(batch, result, answersVersion);
    } catch (error) {
      this.#dependencies.onFault(error);
      this.#toRetry.push(...batch);
    }
    this.#inFlight--;
    const firstWaiting = this.#all.findIndex(isWaiting);
    this.#all.splice(0, firstWaiting === -1 ? Infinity : firstWaiting);
    // The retry is scheduled first, so that new purchases wait behind those that must be retried.
    this.#retrySoon();
    this.#send();
  }

  #handleResults(batch: Waiter[], results: GrantResult[], answersVersion: string): void {
    for (const [index, waiter] of batch.entries()) {
      const result = results[index] ?? "wait";
      if (typeof result === "number") settle(waiter, { outcome: "granted", rewardAmount: result });
      else if (result === "wait") this.#toRetry.push(waiter);
      else if (result === "ask") this.#toLookUp.push({ waiter, answersVersion });
      else if (result === "incomplete" || result === "wrong_currency")
        settle(waiter, { outcome: result });
      else if (!settleFromRecord(waiter, result)) this.#ready.push(waiter);
    }
    void this.#askLedger();
  }

  // Only one look-up is in flight, so the ids that arrive meanwhile form the next batch.
  async #askLedger(): Promise<void> {
    if (this.#isLookingUp || this.#toLookUp.length === 0) return;
    this.#isLookingUp = true;
    const asked = this.#toLookUp.splice(0, BATCH_SIZE);
    const waiters = asked.map(({ waiter }) => waiter);
    try {
      const ids = waiters.map((waiter) => waiter.request.purchase.transactionSn);
      const records = await this.#dependencies.askLedger(this.#campaign, ids);
      for (const [index, { waiter, answersVersion }] of asked.entries()) {
        const record = records[index];
        if (record === undefined) continue;
        if (record === null || !settleFromRecord(waiter, record))
          waiter.request.lookedUpAtVersion = answersVersion;
      }
      this.#ready.unshift(...waiters.filter(isWaiting));
    } catch (error) {
      this.#dependencies.onFault(error);
      this.#toRetry.push(...waiters);
    }
    this.#isLookingUp = false;
    this.#toLookUp = this.#toLookUp.filter(({ waiter }) => isWaiting(waiter));
    this.#send();
    void this.#askLedger();
  }
}
