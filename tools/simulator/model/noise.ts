import type { Random } from "../../shared/random.ts";

export function normal(random: Random): number {
  return Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
}

/** Draws from a Poisson distribution, using the normal approximation for a large mean. */
export function poisson(expected: number, random: Random): number {
  if (expected <= 0) return 0;
  if (expected > 20) {
    return Math.max(0, Math.round(expected + Math.sqrt(expected) * normal(random)));
  }
  const threshold = Math.exp(-expected);
  let count = 0;
  for (let product = random(); product > threshold; product *= random()) count += 1;
  return count;
}

/** Draws how many of `trials` succeed, using the normal approximation for many trials. */
export function binomial(trials: number, chance: number, random: Random): number {
  if (trials <= 50) {
    return Array.from({ length: trials }, random).filter((it) => it < chance).length;
  }
  const drawn = trials * chance + Math.sqrt(trials * chance * (1 - chance)) * normal(random);
  return Math.min(trials, Math.max(0, Math.round(drawn)));
}
