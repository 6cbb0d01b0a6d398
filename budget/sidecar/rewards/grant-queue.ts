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
/** Past this many, a purchase would not be decided in time, and is `pending` at once. */
const CAPACITY = 20_000;

interface Waiter {
  request: GrantRequest;
  arrival: number;
  dueMs: number;
  /** Absent once it has been called. */
  resolve: ((answer: RewardResult) => void) | undefined;
}

const isWaiting = (waiter: Waiter): boolean => waiter.resolve !== undefined;

function settle(waiter: Waiter, answer: RewardResult): void {
  waiter.resolve?.(answer);
  waiter.resolve = undefined;
}

/** False if the record is no answer, and the request is to be sent again in its place. */
function settleFrom(waiter: Waiter, text: string): boolean {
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
  /** Everyone since the oldest who still waits, in order of deadline. */
  #all: Waiter[] = [];
  #ready: Waiter[] = [];
  /** Tried, and to be tried again. */
  #parked: Waiter[] = [];
  /** To be looked up in the ledger, with what Redis remembered when it asked for that. */
  #unsure: { waiter: Waiter; answersVersion: string }[] = [];
  #isAsking = false;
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
    if (this.#ready.length + this.#parked.length >= CAPACITY) return Promise.resolve(PENDING);
    return new Promise((resolve) => {
      const dueMs = nowMs + DEADLINE_MS;
      const waiter = { request, arrival: this.#arrivals++, dueMs, resolve };
      this.#all.push(waiter);
      this.#ready.push(waiter);
      if (!this.#isExpiryDue) this.#expireAt(waiter.dueMs);
      this.#sendSoon();
    });
  }

  // One timer serves every deadline. It trusts itself over the clock, which can be set back.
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
    // While some are parked, newcomers go with their next try, so as not to take their turn.
    while (!this.#isRetryDue && this.#inFlight < BATCHES_IN_FLIGHT && this.#ready.length > 0) {
      void this.#run(this.#ready.splice(0, BATCH_SIZE));
    }
    this.#retrySoon();
  }

  #retrySoon(): void {
    if (this.#isRetryDue || this.#parked.length === 0) return;
    this.#isRetryDue = true;
    this.#dependencies.clock.after(RETRY_MS, () => {
      this.#isRetryDue = false;
      this.#parked = this.#parked.filter(isWaiting).sort((a, b) => a.arrival - b.arrival);
      // Only the oldest go, so a long wait does not flood Redis or shut out those who need no money.
      if (this.#inFlight < BATCHES_IN_FLIGHT) {
        this.#ready.unshift(...this.#parked.splice(0, BATCH_SIZE));
      }
      this.#send();
    });
  }

  async #run(batch: Waiter[]): Promise<void> {
    this.#inFlight++;
    try {
      const requests = batch.map((waiter) => waiter.request);
      const { answersVersion, result } = await this.#scripts.grant(requests);
      this.#distribute(batch, result, answersVersion);
    } catch (error) {
      this.#dependencies.onFault(error);
      this.#parked.push(...batch);
    }
    this.#inFlight--;
    const firstWaiting = this.#all.findIndex(isWaiting);
    this.#all.splice(0, firstWaiting === -1 ? Infinity : firstWaiting);
    // Before sending, so that what was just parked holds the newcomers back.
    this.#retrySoon();
    this.#send();
  }

  #distribute(batch: Waiter[], results: GrantResult[], answersVersion: string): void {
    for (const [index, waiter] of batch.entries()) {
      const result = results[index] ?? "wait";
      if (typeof result === "number") settle(waiter, { outcome: "granted", rewardAmount: result });
      else if (result === "wait") this.#parked.push(waiter);
      else if (result === "ask") this.#unsure.push({ waiter, answersVersion });
      else if (result === "incomplete" || result === "wrong_currency")
        settle(waiter, { outcome: result });
      else if (!settleFrom(waiter, result)) this.#ready.push(waiter);
    }
    void this.#askLedger();
  }

  // One look-up at a time, so that they gather into batches too.
  async #askLedger(): Promise<void> {
    if (this.#isAsking || this.#unsure.length === 0) return;
    this.#isAsking = true;
    const asked = this.#unsure.splice(0, BATCH_SIZE);
    const waiters = asked.map(({ waiter }) => waiter);
    try {
      const ids = waiters.map((waiter) => waiter.request.purchase.transactionSn);
      const records = await this.#dependencies.askLedger(this.#campaign, ids);
      for (const [index, { waiter, answersVersion }] of asked.entries()) {
        const record = records[index];
        if (record === undefined) continue;
        if (record === null || !settleFrom(waiter, record))
          waiter.request.lookedUpAtVersion = answersVersion;
      }
      this.#ready.unshift(...waiters.filter(isWaiting));
    } catch (error) {
      this.#dependencies.onFault(error);
      this.#parked.push(...waiters);
    }
    this.#isAsking = false;
    this.#unsure = this.#unsure.filter(({ waiter }) => isWaiting(waiter));
    this.#send();
    void this.#askLedger();
  }
}
