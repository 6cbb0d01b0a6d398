// Gathers purchases into batches, and tries each again until it has an answer or its deadline passes.
import type { GrantResult, SidecarScripts } from "../../store/sidecar-scripts.ts";
import type { Draft } from "../../rules/draft.ts";
import { decodeRecord } from "../../rules/record.ts";
import { awaitsPurchase, isWhollyRefunded } from "../../rules/refund.ts";
import { answerTo, DEADLINE_MS, PENDING, type RewardResult } from "./answers.ts";
import type { Ports } from "./ports.ts";

const BATCH_SIZE = 128;
const BATCHES_IN_FLIGHT = 2;
const RETRY_MS = 4;
/** Past this many, a purchase would not be decided in time, and is `pending` at once. */
const CAPACITY = 20_000;

interface Waiter {
  draft: Draft;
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

/** False if the record is no answer, and the draft is to be sent again in its place. */
function settleFrom(waiter: Waiter, text: string): boolean {
  const { draft } = waiter;
  const { purchase } = draft;
  const record = decodeRecord(purchase.transactionSn, text);
  if (!awaitsPurchase(record)) {
    settle(waiter, answerTo(purchase, record));
    return true;
  }
  draft.replaces = text;
  if (isWhollyRefunded({ ...record, purchase })) draft.refusal = "voided";
  return false;
}

export class GrantQueue {
  readonly #campaign: string;
  readonly #scripts: SidecarScripts;
  readonly #ports: Ports;
  /** Everyone since the oldest who still waits, in order of deadline. */
  #all: Waiter[] = [];
  #ready: Waiter[] = [];
  /** Tried, and to be tried again. */
  #parked: Waiter[] = [];
  /** To be looked up in the ledger, with what Redis remembered when it asked for that. */
  #unsure: { waiter: Waiter; memory: string }[] = [];
  #isAsking = false;
  #arrivals = 0;
  #inFlight = 0;
  #isSendDue = false;
  #isRetryDue = false;
  #isExpiryDue = false;

  constructor(campaign: string, scripts: SidecarScripts, ports: Ports) {
    this.#campaign = campaign;
    this.#scripts = scripts;
    this.#ports = ports;
  }

  decide(draft: Draft, nowMs: number): Promise<RewardResult> {
    if (this.#ready.length + this.#parked.length >= CAPACITY) return Promise.resolve(PENDING);
    return new Promise((resolve) => {
      const dueMs = nowMs + DEADLINE_MS;
      const waiter = { draft, arrival: this.#arrivals++, dueMs, resolve };
      this.#all.push(waiter);
      this.#ready.push(waiter);
      if (!this.#isExpiryDue) this.#expireAt(waiter.dueMs);
      this.#sendSoon();
    });
  }

  // One timer serves every deadline. It trusts itself over the clock, which can be set back.
  #expireAt(dueMs: number): void {
    this.#isExpiryDue = true;
    const { clock } = this.#ports;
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
    this.#ports.clock.after(0, () => {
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
    this.#ports.clock.after(RETRY_MS, () => {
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
      const drafts = batch.map((waiter) => waiter.draft);
      const { memory, result } = await this.#scripts.grant(drafts);
      this.#distribute(batch, result, memory);
    } catch (error) {
      this.#ports.onFault(error);
      this.#parked.push(...batch);
    }
    this.#inFlight--;
    const firstWaiting = this.#all.findIndex(isWaiting);
    this.#all.splice(0, firstWaiting === -1 ? Infinity : firstWaiting);
    // Before sending, so that what was just parked holds the newcomers back.
    this.#retrySoon();
    this.#send();
  }

  #distribute(batch: Waiter[], results: GrantResult[], memory: string): void {
    for (const [index, waiter] of batch.entries()) {
      const result = results[index] ?? "wait";
      if (typeof result === "number") settle(waiter, { outcome: "granted", rewardAmount: result });
      else if (result === "wait") this.#parked.push(waiter);
      else if (result === "ask") this.#unsure.push({ waiter, memory });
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
      const ids = waiters.map((waiter) => waiter.draft.purchase.transactionSn);
      const records = await this.#ports.askLedger(this.#campaign, ids);
      for (const [index, { waiter, memory }] of asked.entries()) {
        const record = records[index];
        if (record === undefined) continue;
        if (record === null || !settleFrom(waiter, record)) waiter.draft.checked = memory;
      }
      this.#ready.unshift(...waiters.filter(isWaiting));
    } catch (error) {
      this.#ports.onFault(error);
      this.#parked.push(...waiters);
    }
    this.#isAsking = false;
    this.#unsure = this.#unsure.filter(({ waiter }) => isWaiting(waiter));
    this.#send();
    void this.#askLedger();
  }
}
