import { type Random, seededRandom } from "../shared/random.ts";

/** Ways to draw the properties of a random site. */
export interface Draws {
  random: Random;
  between: (min: number, max: number) => number;
  logUniform: (min: number, max: number) => number;
  whole: (min: number, max: number) => number;
  chance: (probability: number) => boolean;
}

export function drawsFrom(seed: number): Draws {
  const random = seededRandom(seed);
  const between = (min: number, max: number): number => min + (max - min) * random();
  return {
    random,
    between,
    logUniform: (min, max) => min * (max / min) ** random(),
    whole: (min, max) => Math.floor(between(min, max + 1)),
    chance: (probability) => random() < probability,
  };
}
