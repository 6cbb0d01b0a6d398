// The clock for decisions that cannot be undone: crediting a held reward, opening a day's budget
// and reconciling a day. docs/concepts/clocks.md describes the behaviour.
import { isDeepStrictEqual } from "node:util";
import { every, type Loop } from "../every.ts";
import type { ServiceContext } from "../service.ts";
import { agree, type ClockReading, compareClocks } from "./compare.ts";
import { readClocks, storedReading, storeReading } from "./stored-readings.ts";

const CHECK_EVERY_MS = 1000;
const STORE_EVERY_MS = 60_000;

/** Asks each store for its time, by the store's name. */
export type StoreClocks = Record<string, () => Promise<number>>;

/** Gives the wall clock's time while it agrees with the other clocks, and an estimate otherwise. */
export class CheckedClock {
  readonly #service: string;
  readonly #context: Pick<ServiceContext, "dataDir" | "log">;
  readonly #stores: StoreClocks;
  #loop: Loop | undefined;
  #problem: string | undefined;
  /** The trusted time less the monotonic clock, as of the last check. */
  #offsetMs = 0;
  /** What the data folder held when it was last read or written. */
  #stored: ClockReading | undefined;
  #storeAtMs = 0;
  /** The last reading at which no clock disagreed. */
  #last: ClockReading | undefined;
  /** The last such reading at which every store answered. */
  #confirmed: ClockReading | undefined;

  /** Resolves after the first check, so that no decision is made on an unchecked clock. */
  static async start(
    service: string,
    context: Pick<ServiceContext, "dataDir" | "log">,
    stores: StoreClocks = {},
  ): Promise<CheckedClock> {
    const clock = new CheckedClock(service, context, stores);
    await clock.check();
    clock.#loop = every(
      CHECK_EVERY_MS,
      () => clock.check(),
      (err) => context.log.error({ err }, "the clocks could not be checked"),
    );
    return clock;
  }

  private constructor(
    service: string,
    context: Pick<ServiceContext, "dataDir" | "log">,
    stores: StoreClocks,
  ) {
    this.#service = service;
    this.#context = context;
    this.#stores = stores;
  }

  /** A jump shows here at once, without waiting for the next check. */
  get isTrusted(): boolean {
    return this.#trusts(Date.now());
  }

  readonly nowMs = (): number => {
    const wallMs = Date.now();
    return this.#trusts(wallMs) ? wallMs : Math.round(this.#offsetMs + performance.now());
  };

  #trusts(wallMs: number): boolean {
    return this.#problem === undefined && agree(wallMs, this.#offsetMs + performance.now());
  }

  async check(): Promise<void> {
    const stores = await this.#askStores();
    // A reading that this process did not write comes from `clock accept` or from another replica,
    // and replaces our own.
    const stored = await storedReading(this.#context.dataDir, this.#service);
    if (stored !== undefined && !isDeepStrictEqual(stored, this.#stored)) {
      this.#stored = this.#last = this.#confirmed = stored;
    }

    const now = await readClocks();
    // A reading that no store confirmed may be from a clock that was wrong all along.
    const hasEveryStore = Object.keys(stores).length === Object.keys(this.#stores).length;
    const isDisputed = Object.values(stores).some((atMs) => !agree(atMs, now.wallMs));
    if (isDisputed) this.#last = this.#confirmed;
    const processAgeMs = performance.now();
    const { timeMs, problem } = compareClocks({ now, last: this.#last, processAgeMs, stores });
    this.#offsetMs = timeMs - processAgeMs;
    this.#report(problem);
    if (problem !== undefined) return;

    this.#last = now;
    if (hasEveryStore) await this.#confirm(now);
  }

  async #askStores(): Promise<Record<string, number>> {
    const answers: Record<string, number> = {};
    const asked = Object.entries(this.#stores).map(async ([name, ask]) => {
      answers[name] = await ask();
    });
    await Promise.allSettled(asked);
    return answers;
  }

  async #confirm(reading: ClockReading): Promise<void> {
    this.#confirmed = reading;
    if (performance.now() < this.#storeAtMs) return;
    this.#storeAtMs = performance.now() + STORE_EVERY_MS;
    try {
      await storeReading(this.#context.dataDir, this.#service, reading);
      this.#stored = reading;
    } catch (err) {
      this.#context.log.warn({ err }, "the time cannot be stored for the check after a restart");
    }
  }

  #report(problem: string | undefined): void {
    const { log } = this.#context;
    if (problem !== undefined && this.#problem === undefined) {
      const fix =
        'Correct the wrong clock. If the new time is right, run "surgegate clock accept".';
      log.error(
        { problem, fix },
        "the clocks disagree: credits are held, and the day stays as it was",
      );
    }
    if (problem === undefined && this.#problem !== undefined) log.info("the clocks agree again");
    this.#problem = problem;
  }

  async stop(): Promise<void> {
    await this.#loop?.stop();
  }
}
