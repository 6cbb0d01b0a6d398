export function sum(values: readonly number[]): number {
  let total = 0;
  for (let index = 0; index < values.length; index++) total += values[index] ?? 0;
  return total;
}

export function sumOf<Item>(items: readonly Item[], value: (item: Item) => number): number {
  return items.reduce((total, item) => total + value(item), 0);
}

/** Returns 0 for an empty list. */
export function mean(values: readonly number[]): number {
  return values.length === 0 ? 0 : sum(values) / values.length;
}

export function clamp(value: number, min: number, max: number): number {
  return Math.min(Math.max(value, min), max);
}

/** Adds lists of one length, element by element. */
export function addLists(lists: readonly (readonly number[])[], length: number): number[] {
  const totals = Array<number>(length).fill(0);
  for (const list of lists) {
    for (let index = 0; index < length; index++) {
      totals[index] = (totals[index] ?? 0) + (list[index] ?? 0);
    }
  }
  return totals;
}

/** Puts an item at the front of a list, and drops the oldest items beyond `kept`. */
export function pushNewest<Item>(newestFirst: Item[], item: Item, kept: number): void {
  newestFirst.unshift(item);
  newestFirst.splice(kept);
}

/** Rounds for display: to three significant digits, but at most to a whole number or to 0.001. */
export function rounded(value: number): number {
  return Math.abs(value) >= 100
    ? Math.round(value)
    : Number(Number(value.toFixed(3)).toPrecision(3));
}

export const roundedOrNull = (value: number | null): number | null => value && rounded(value);
