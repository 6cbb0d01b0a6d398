import { Admission, type Surroundings } from "./admission.ts";
import type { Purchase, Visit } from "./plan.ts";
import { type Answer, describeAnswer, type Paths, succeeded } from "./site.ts";

/** The built-in visit: sees some pages, waits in line if told to, and buys if there is a checkout. */
export class Visitor {
  readonly #visit: Visit;
  readonly #paths: Paths;
  readonly #around: Surroundings;
  readonly #admission: Admission;

  constructor(visit: Visit, paths: Paths, around: Surroundings) {
    this.#visit = visit;
    this.#paths = paths;
    this.#around = around;
    this.#admission = new Admission(visit, around);
  }

  async play(): Promise<void> {
    const { tally, pause } = this.#around;
    const { page, checkout } = this.#paths;
    const { userId, amount, pausesMs } = this.#visit;
    for (const pauseMs of pausesMs) {
      if (!(await this.#open(page)) || !(await pause(pauseMs))) return;
    }
    if (checkout !== undefined) {
      const receipt = await this.#open(checkout, { userId, amount });
      if (receipt === undefined) return;
      tally.counts.purchases += 1;
      tally.counts.rewardsSeen += receipt.body.reward?.rewardAmount ?? 0;
    }
    this.#admission.complete();
  }

  /** The shop's answer, or nothing if the visitor has left. */
  async #open(path: string, purchase?: Purchase): Promise<Answer | undefined> {
    const { site, tally } = this.#around;
    const answer = await this.#admission.request({
      send: (tokens) => site.ask(path, tokens, purchase),
      isSuccess: succeeded,
      mayRetry: () => true,
      isKnownToBeGated: true,
    });
    if (answer === undefined || succeeded(answer)) return answer;
    const method = purchase === undefined ? "GET" : "POST";
    tally.recordFailedVisit(`${method} ${path.split("?")[0]} ${describeAnswer(answer)}`);
    return undefined;
  }
}
