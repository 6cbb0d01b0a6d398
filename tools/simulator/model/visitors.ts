// The people who hold passes, and the requests that they make.
import { clamp, pushNewest, sum } from "../../../admitter/index.ts";
import { PASS_AGE_BINS } from "../../../contracts/messages/filter.ts";
import type { Random } from "../../shared/random.ts";
import type { Site } from "../site.ts";
import { poisson } from "./noise.ts";

export interface Requests {
  checkout: number;
  browse: number;
}

/** What one visit asks for, on average, in each second after its pass is issued. */
function visitProfile({ pages, browsingSeconds, checkoutAt, pickUpSeconds }: Site): Requests[] {
  const { from, to } = checkoutAt;
  const interest = Array.from(
    { length: to },
    (_, age) => Math.exp(-age / browsingSeconds) * clamp((to - age - 0.5) / (to - from), 0, 1),
  );
  const pagesPerInterest = (pages - 1) / sum(interest);
  const profile = Array.from({ length: to + pickUpSeconds }, () => ({ checkout: 0, browse: 0 }));
  for (let start = 0; start < pickUpSeconds; start++) {
    for (const [age, second] of profile.slice(start, start + to).entries()) {
      const laterPages = pagesPerInterest * (interest[age] ?? 0);
      second.browse += ((age === 0 ? 1 : 0) + laterPages) / pickUpSeconds;
      if (age >= from) second.checkout += 1 / (to - from) / pickUpSeconds;
    }
  }
  return profile;
}

/** The fraction of the pending retries that are sent in any one second. */
const RETRIED_PER_SECOND = 0.5;

export class Visitors {
  readonly #site: Site;
  readonly #random: Random;
  readonly #profile: Requests[];
  /** Visits begun in each second, newest first. */
  readonly #begun: number[] = [];
  /** Requests still to be retried, by the age of their pass. */
  readonly #retrying = PASS_AGE_BINS.map(() => ({ checkout: 0, browse: 0 }));
  #asked: Requests[] = [];

  constructor(site: Site, random: Random) {
    this.#site = site;
    this.#random = random;
    this.#profile = visitProfile(site);
  }

  #expected(fromAge: number, toAge: number): Requests {
    const expected = { checkout: 0, browse: 0 };
    for (let age = fromAge; age < Math.min(toAge, this.#begun.length); age++) {
      const visits = this.#begun[age] ?? 0;
      expected.checkout += visits * (this.#profile[age]?.checkout ?? 0);
      expected.browse += visits * (this.#profile[age]?.browse ?? 0);
    }
    return expected;
  }

  /** Starts `visits` new visits, and returns the requests of all visitors in this second. */
  ask(visits: number): Requests & { askedByAge: Requests[] } {
    pushNewest(this.#begun, visits, this.#profile.length);
    this.#asked = this.#retrying.map((retrying, bin) => {
      const expected = this.#expected(PASS_AGE_BINS[bin] ?? 0, PASS_AGE_BINS[bin + 1] ?? Infinity);
      const draw = (kind: keyof Requests): number => {
        const again = retrying[kind] * RETRIED_PER_SECOND;
        retrying[kind] -= again;
        return poisson(expected[kind] + again, this.#random);
      };
      return { checkout: draw("checkout"), browse: draw("browse") };
    });
    return {
      checkout: sum(this.#asked.map(({ checkout }) => checkout)),
      browse: sum(this.#asked.map(({ browse }) => browse)),
      askedByAge: this.#asked,
    };
  }

  /** Schedules retries, given the fraction of the last second's requests that failed. */
  fail(part: Requests): void {
    for (const [bin, retrying] of this.#retrying.entries()) {
      const { checkout = 0, browse = 0 } = this.#asked[bin] ?? {};
      retrying.checkout += checkout * part.checkout * this.#site.retries;
      retrying.browse += browse * part.browse * this.#site.retries;
    }
  }
}
