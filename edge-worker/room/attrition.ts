// How fast people leave a lane, for wait estimates. Many leave right after joining, and the others
// leave gradually, so the two are measured apart. A restart resets both.
import type { LaneOutlook, Spread } from "./messages.ts";
import { AGING_EVERY_MS, AGINGS_TO_ABSENCE, type Presence } from "./presence.ts";

/** A ticket is new until those who left within half a minute of joining have been found absent. */
const AGINGS_AS_NEWCOMER = AGINGS_TO_ABSENCE + 4;
/** A sample covers at least this many agings, which is about one round of the slowest polls. */
const AGINGS_PER_SAMPLE = 4;
/** A sample goes on until it has observed this many tickets. */
const MIN_SAMPLE_SIZE = 20;
const SAMPLES_KEPT = 3;

/** The latest measurements of what share of some tickets stayed present. */
class StayShares {
  #samples: number[] = [];
  #open = { agings: 0, observed: 0, stayed: 0 };

  observe(observed: number, stayed: number): void {
    if (observed === 0) return;
    const open = this.#open;
    open.agings += 1;
    open.observed += observed;
    open.stayed += stayed;
    if (open.agings < AGINGS_PER_SAMPLE || open.observed < MIN_SAMPLE_SIZE) return;
    this.#samples = [...this.#samples, Math.min(1, open.stayed / open.observed)].slice(
      -SAMPLES_KEPT,
    );
    this.#open = { agings: 0, observed: 0, stayed: 0 };
  }

  /** One sample may show a single mass departure, so until there are enough, all may yet stay. */
  get spread(): Spread | undefined {
    if (this.#samples.length === 0) return undefined;
    const unmeasured = Array<number>(SAMPLES_KEPT - this.#samples.length).fill(1);
    const [least = 1, likely = 1, most = 1] = [...this.#samples, ...unmeasured].toSorted(
      (a, b) => a - b,
    );
    return { least, likely, most };
  }
}

export class Attrition {
  readonly #newcomers = new StayShares();
  readonly #confirmed = new StayShares();
  /** The last ticket that had been issued at each of the latest agings, oldest first. */
  readonly #issuedAtAgings: number[] = [];
  #confirmedThrough: number;
  #returned = 0;

  /** Places after `confirmedThrough` are those of newcomers. */
  constructor(confirmedThrough: number) {
    this.#confirmedThrough = confirmedThrough;
  }

  /** Someone who was absent has been heard from again. */
  noteReturn(): void {
    this.#returned += 1;
  }

  /** Ages the lane's presence, and measures who has left. */
  age(presence: Presence, called: number, issued: number): void {
    const confirmedBefore = presence.countThrough(this.#confirmedThrough);
    presence.age();
    const confirmedAfter = presence.countThrough(this.#confirmedThrough);
    this.#confirmed.observe(Math.max(0, confirmedBefore - this.#returned), confirmedAfter);
    this.#returned = 0;

    this.#issuedAtAgings.push(issued);
    if (this.#issuedAtAgings.length < AGINGS_AS_NEWCOMER) return;
    const through = this.#issuedAtAgings.shift() ?? issued;
    const tested = Math.max(0, through - Math.max(called, this.#confirmedThrough));
    this.#newcomers.observe(tested, presence.countThrough(through) - confirmedAfter);
    this.#confirmedThrough = through;
  }

  outlook(
    issued: number,
  ): Pick<
    LaneOutlook,
    "confirmedThrough" | "joinsPerSecond" | "newcomersWhoStay" | "stayPerSecond"
  > {
    const agingSeconds = AGING_EVERY_MS / 1000;
    const [oldest = issued] = this.#issuedAtAgings;
    const perAging = this.#confirmed.spread;
    const perSecond = (share: number): number => share ** (1 / agingSeconds);
    return {
      confirmedThrough: this.#confirmedThrough,
      joinsPerSecond:
        (issued - oldest) / (Math.max(1, this.#issuedAtAgings.length - 0.5) * agingSeconds),
      newcomersWhoStay: this.#newcomers.spread,
      stayPerSecond: perAging && {
        least: perSecond(perAging.least),
        likely: perSecond(perAging.likely),
        most: perSecond(perAging.most),
      },
    };
  }
}
