// In a room that is full by `maxActive` the line moves only as slots are freed, whatever the rate.
import type { SlotForecast } from "./messages.ts";

/** Early ends are counted over about this long, so the estimate soon notices when they stop. */
const END_MEMORY_SECONDS = 60;
/** Ratios are averaged over about this many of the latest events. */
const EVENTS_REMEMBERED = 200;
/** The show-up ratio starts as if this many called visitors had all come. */
const ANSWERED_PRIOR = 5;

const afterEvents = (count: number): number => Math.exp(-count / EVENTS_REMEMBERED);

/** Recent statistics on how slots are freed, for wait estimates. A restart resets them. */
export class Turnover {
  #ends = 0;
  #renewedTerms = 0;
  #expiries = 0;
  #calls = 0;
  #admissions = 0;

  advance(seconds: number): void {
    this.#ends *= Math.exp(-seconds / END_MEMORY_SECONDS);
  }

  /** The backend ended a pass before its time. */
  noteEnd(): void {
    this.#ends += 1;
  }

  /** A pass was made longer by this many times `passTtl`. */
  noteRenewal(terms: number): void {
    this.#renewedTerms += terms;
  }

  noteExpiries(count: number): void {
    this.#renewedTerms *= afterEvents(count);
    this.#expiries = this.#expiries * afterEvents(count) + count;
  }

  /** Called visitors came in, or were found to be absent. */
  noteCalls(admitted: number, absent: number): void {
    const kept = afterEvents(admitted + absent);
    this.#calls = this.#calls * kept + admitted + absent;
    this.#admissions = this.#admissions * kept + admitted;
  }

  get rates(): Pick<SlotForecast, "endsPerSecond" | "termsPerPass" | "placesPerSlot"> {
    return {
      endsPerSecond: this.#ends / END_MEMORY_SECONDS,
      termsPerPass: 1 + this.#renewedTerms / (this.#expiries + 1),
      placesPerSlot: (this.#calls + ANSWERED_PRIOR) / (this.#admissions + ANSWERED_PRIOR),
    };
  }
}
