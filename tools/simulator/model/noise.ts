import type { Random } from "../../shared/random.ts";

export function normal(random: Random): number {
  return Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
}

/** Draws from a Poisson distribution, using the normal approximation for a large mean. */
export function poisson(expected: number, random: Random): number {
  if (expected <= 0) return 0;
  if (expected > 20)
    return Math.max(0, Math.round(expected + Math.sqrt(expected) * normal(random)));
  const threshold = Math.exp(-expected);
  let count = 0;
  for (let product = random(); product > threshold; product *= random()) count += 1;
  return count;
}
