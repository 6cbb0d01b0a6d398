// The shuffle before an opening is a keyed permutation, so it needs no list of who came early:
// a Feistel network over the next power of four, applied again until the result is in range.
import type { Shuffle } from "./messages.ts";

// Lines of a few people have halves of one or two bits, which mix evenly only after many rounds.
const ROUNDS = 24;
const MIN_HALF_BITS = 3;

/** Scrambles 32 bits, so that each bit of the result depends on every bit of the value. */
export function mix(value: number): number {
  const first = Math.imul(value ^ (value >>> 16), 0x7feb352d);
  const second = Math.imul(first ^ (first >>> 15), 0x846ca68b);
  return second ^ (second >>> 16);
}

function permute(index: number, size: number, seed: number): number {
  const half = 2 ** Math.max(MIN_HALF_BITS, Math.ceil(Math.log2(size) / 2));
  let value = index;
  do {
    let left = Math.floor(value / half);
    let right = value % half;
    for (let round = 1; round <= ROUNDS; round++) {
      const mixed = left ^ (mix(mix(seed ^ mix(round)) + right) & (half - 1));
      left = right;
      right = mixed;
    }
    value = left * half + right;
  } while (value >= size);
  return value;
}

export function shuffleOf(number: number, shuffles: readonly Shuffle[]): Shuffle | undefined {
  return shuffles.find(({ after, through }) => number > after && number <= through);
}

/** Where a ticket stands in the order of calls: at its number, unless it was shuffled. */
export function placeOf(number: number, shuffles: readonly Shuffle[]): number {
  const shuffle = shuffleOf(number, shuffles);
  if (shuffle === undefined) return number;
  const { after, through, seed } = shuffle;
  return after + 1 + permute(number - after - 1, through - after, seed);
}
