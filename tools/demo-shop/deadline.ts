import { setImmediate, setTimeout as sleep } from "node:timers/promises";
import { Counter, type Registry } from "@prometheus-io/client";

export const REWARD_DEADLINE_MS = 250;
export const LATE_REWARDS = "shop_late_reward_answers_total";

/**
 * Gives a function that counts an answer as late if a timer for the deadline beats it. A clock
 * would also count the time for which the shop was kept off the CPU, which no client can prevent.
 */
export function lateRewardCounter(
  metrics: Registry,
): <Answer>(answer: Promise<Answer>) => Promise<Answer> {
  const help = `Checkouts that had no answer about their reward within ${REWARD_DEADLINE_MS} ms.`;
  const late = new Counter({ name: LATE_REWARDS, help, registers: [metrics] });

  return async (answer) => {
    // After a stall, overdue timers fire in any order. Waiting for an immediate lets them all go first.
    const deadline = sleep(REWARD_DEADLINE_MS, undefined, { ref: false }).then(() =>
      setImmediate(true),
    );
    if (await Promise.race([answer.then(() => false), deadline])) late.inc();
    return answer;
  };
}
