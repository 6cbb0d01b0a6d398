import { setImmediate as nextTick } from "node:timers/promises";
import { messageOf } from "../contracts/errors.ts";
import type { Logger } from "../service/log.ts";

const RETRY_MS = 100;
const REMIND_MS = 30_000;

/** A loop whose every turn says how long to rest. It outlives failures, and logs them sparingly. */
export class Worker {
  /** Whether the last turn succeeded. */
  isWell = false;
  readonly #running: Promise<void>;
  #isStopping = false;
  #isWoken = false;
  #endRest: (() => void) | undefined;

  constructor(log: Logger, job: string, turn: () => Promise<number>) {
    this.#running = this.#run(log, job, turn);
  }

  /** Cuts short the rest that is under way, or the next one. */
  wake(): void {
    this.#isWoken = true;
    this.#endRest?.();
  }

  /** Resolves once the turn in progress has ended. */
  stop(): Promise<void> {
    this.#isStopping = true;
    this.wake();
    return this.#running;
  }

  async #run(log: Logger, job: string, turn: () => Promise<number>): Promise<void> {
    let logged = { cause: "", atMs: 0 };
    while (!this.#isStopping) {
      this.#isWoken = false;
      let restMs = RETRY_MS;
      try {
        restMs = await turn();
        if (logged.cause !== "") log.info(`${job} goes on`);
        logged.cause = "";
        this.isWell = true;
      } catch (error) {
        this.isWell = false;
        const failure = { cause: messageOf(error), atMs: performance.now() };
        if (failure.cause !== logged.cause || failure.atMs - logged.atMs > REMIND_MS) {
          log.error({ cause: failure.cause }, `${job} is held up`);
          logged = failure;
        }
      }
      await this.#rest(restMs);
    }
  }

  async #rest(restMs: number): Promise<void> {
    // SQLite never yields to the event loop, so even no rest must.
    if (restMs === 0 || this.#isWoken) return nextTick();
    const { promise, resolve } = Promise.withResolvers<void>();
    const timer = setTimeout(resolve, restMs);
    this.#endRest = resolve;
    await promise;
    clearTimeout(timer);
  }
}
