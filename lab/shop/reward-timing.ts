import { Gauge, type Registry } from "@prometheus-io/client";

export const LONGEST_REWARD_WAIT = "shop_longest_reward_wait_seconds";

const TICK_MS = 5;

/**
 * The longest that a checkout has waited for a reward's answer. It counts ticks of a timer in
 * place of reading the clock, so the time for which the shop itself was kept off the CPU, which
 * no client could prevent, is left out.
 */
export class RewardTiming {
  readonly #longest: Gauge;
  #longestMs = 0;

  constructor(metrics: Registry) {
    const help = "The longest that a checkout has waited for the answer about its reward.";
    this.#longest = new Gauge({ name: LONGEST_REWARD_WAIT, help, registers: [metrics] });
  }

  async measure<Answer>(ask: () => Promise<Answer>): Promise<Answer> {
    let waitedMs = 0;
    const ticking = setInterval(() => (waitedMs += TICK_MS), TICK_MS);
    const answer = await ask().finally(() => clearInterval(ticking));
    this.#longestMs = Math.max(this.#longestMs, waitedMs);
    this.#longest.set(this.#longestMs / 1000);
    return answer;
  }
}
