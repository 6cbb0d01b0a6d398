// Which places in a lane belong to someone who is still there. Each place has a countdown of three
// bits, in memory only. Hearing from its holder winds the countdown up, so hearing from them often
// counts no more than hearing from them once.

/** Countdowns go down by one this often. */
export const AGING_EVERY_MS = 7000;
const COUNTDOWN_BITS = 3;
/**
 * A place is absent after this many agings, which is 42 to 49 s of silence. The waiting page polls
 * every 37.5 s at the slowest.
 */
export const AGINGS_TO_ABSENCE = 2 ** COUNTDOWN_BITS - 1;

const PLACES_PER_WORD = 32;
const WORDS_PER_RANGE = 128;
const PLACES_PER_RANGE = PLACES_PER_WORD * WORDS_PER_RANGE;

function countOnes(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

/** The index of the one with this rank, counted from 1 at the lowest bit. */
function indexOfOne(word: number, rank: number): number {
  let bits = word;
  for (let left = rank; left > 1; left--) bits &= bits - 1;
  return 31 - Math.clz32(bits & -bits);
}

/** The countdowns of 4,096 consecutive places, stored as one bitmap for each bit of a countdown. */
class Range {
  readonly #bitmaps = Array.from({ length: COUNTDOWN_BITS }, () => new Int32Array(WORDS_PER_RANGE));
  count = 0;

  /** Winds a countdown up or clears it. Returns by how much that changed the count. */
  set(offset: number, isPresent: boolean): number {
    const word = Math.floor(offset / PLACES_PER_WORD);
    const bit = 1 << (offset % PLACES_PER_WORD);
    const wasPresent = (this.#presentIn(word) & bit) !== 0;
    for (const bitmap of this.#bitmaps) {
      const others = (bitmap[word] ?? 0) & ~bit;
      bitmap[word] = isPresent ? others | bit : others;
    }
    const change = Number(isPresent) - Number(wasPresent);
    this.count += change;
    return change;
  }

  fill(): void {
    for (const bitmap of this.#bitmaps) bitmap.fill(-1);
    this.count = PLACES_PER_RANGE;
  }

  /** Subtracts one from every running countdown, 32 at a time, by binary subtraction. */
  age(): void {
    this.count = 0;
    for (let word = 0; word < WORDS_PER_RANGE; word++) {
      let borrow = this.#presentIn(word);
      for (const bitmap of this.#bitmaps) {
        const before = bitmap[word] ?? 0;
        bitmap[word] = before ^ borrow;
        borrow &= ~before;
      }
      this.count += countOnes(this.#presentIn(word));
    }
  }

  /** How many places are present, up to and including this offset. */
  countThrough(offset: number): number {
    const lastWord = Math.floor(offset / PLACES_PER_WORD);
    let count = countOnes(this.#presentIn(lastWord) << (31 - (offset % PLACES_PER_WORD)));
    for (let word = 0; word < lastWord; word++) count += countOnes(this.#presentIn(word));
    return count;
  }

  /** The offset of the present place with this rank, from 1 to `count`. */
  offsetOf(rank: number): number {
    let word = 0;
    let left = rank;
    while (left > countOnes(this.#presentIn(word))) left -= countOnes(this.#presentIn(word++));
    return word * PLACES_PER_WORD + indexOfOne(this.#presentIn(word), left);
  }

  /** The places of a word whose countdown is at 7 or 6. */
  recentIn(word: number): number {
    return (this.#bitmaps[2]?.[word] ?? 0) & (this.#bitmaps[1]?.[word] ?? 0);
  }

  #presentIn(word: number): number {
    let present = 0;
    for (const bitmap of this.#bitmaps) present |= bitmap[word] ?? 0;
    return present;
  }
}

/** The present places of one lane. A range in which nobody is present takes no memory. */
export class Presence {
  readonly #ranges = new Map<number, Range>();
  /** The entries of `#ranges` in order, or `undefined` after one was added or removed. */
  #sorted: [number, Range][] | undefined;
  count = 0;

  /** Returns true if the place was absent until now. */
  add(place: number): boolean {
    const change = this.#rangeOf(place).set(place % PLACES_PER_RANGE, true);
    this.count += change;
    return change > 0;
  }

  addAll(after: number, through: number): void {
    let place = after + 1;
    while (place <= through) {
      if (place % PLACES_PER_RANGE === 0 && place + PLACES_PER_RANGE <= through) {
        const range = this.#rangeOf(place);
        this.count += PLACES_PER_RANGE - range.count;
        range.fill();
        place += PLACES_PER_RANGE;
      } else {
        this.add(place++);
      }
    }
  }

  remove(place: number): void {
    this.count += this.#rangeOf(place).set(place % PLACES_PER_RANGE, false);
  }

  clear(): void {
    this.#ranges.clear();
    this.#sorted = undefined;
    this.count = 0;
  }

  age(): void {
    this.count = 0;
    for (const [index, range] of this.#ranges) {
      range.age();
      this.count += range.count;
      if (range.count === 0) this.#ranges.delete(index);
    }
    this.#sorted = undefined;
  }

  /** How many places are present, up to and including this one. */
  countThrough(place: number): number {
    const lastIndex = Math.floor(place / PLACES_PER_RANGE);
    let count = this.#ranges.get(lastIndex)?.countThrough(place % PLACES_PER_RANGE) ?? 0;
    for (const [index, range] of this.#ranges) if (index < lastIndex) count += range.count;
    return count;
  }

  /** The present places with these ranks, which ascend from 1. Ranks over `count` are left out. */
  placesOf(ranks: readonly number[]): number[] {
    const places: number[] = [];
    let before = 0;
    for (const [index, range] of this.#inOrder()) {
      let rank = ranks[places.length];
      while (rank !== undefined && rank <= before + range.count) {
        places.push(index * PLACES_PER_RANGE + range.offsetOf(rank - before));
        rank = ranks[places.length];
      }
      if (rank === undefined) break;
      before += range.count;
    }
    return places;
  }

  /** As `placesOf`, but among the places that were heard from since the aging before last. */
  recentPlacesOf(ranks: readonly number[]): number[] {
    const places: number[] = [];
    let before = 0;
    for (const [index, range] of this.#inOrder()) {
      for (let word = 0; word < WORDS_PER_RANGE; word++) {
        const recent = range.recentIn(word);
        const through = before + countOnes(recent);
        let rank = ranks[places.length];
        while (rank !== undefined && rank <= through) {
          places.push(
            index * PLACES_PER_RANGE + word * PLACES_PER_WORD + indexOfOne(recent, rank - before),
          );
          rank = ranks[places.length];
        }
        if (rank === undefined) return places;
        before = through;
      }
    }
    return places;
  }

  #inOrder(): [number, Range][] {
    return (this.#sorted ??= [...this.#ranges].toSorted(([one], [other]) => one - other));
  }

  #rangeOf(place: number): Range {
    const index = Math.floor(place / PLACES_PER_RANGE);
    let range = this.#ranges.get(index);
    if (range === undefined) {
      range = new Range();
      this.#ranges.set(index, range);
      this.#sorted = undefined;
    }
    return range;
  }
}
