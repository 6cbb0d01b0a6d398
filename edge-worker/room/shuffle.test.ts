import { expect, it } from "vitest";
import { placeOf } from "./shuffle.ts";

const range = (length, first = 1) => Array.from({ length }, (_, index) => first + index);

it.each([1, 2, 3, 64, 65, 5000])("gives each of %i early visitors a place of their own", (size) => {
  const shuffles = [{ after: 7, through: 7 + size, seed: size }];
  const places = range(size + 14).map((number) => placeOf(number, shuffles));
  expect(places.toSorted((a, b) => a - b)).toEqual(range(size + 14));
  expect([...places.slice(0, 7), ...places.slice(-7)]).toEqual([
    ...range(7),
    ...range(7, size + 8),
  ]);
});

/** Against equal shares. */
function chiSquared(outcomes, kinds) {
  const counts = Map.groupBy(outcomes, (outcome) => outcome);
  const expected = outcomes.length / kinds;
  const seen = [...counts.values()].map(({ length }) => (length - expected) ** 2 / expected);
  return seen.reduce((sum, term) => sum + term, (kinds - counts.size) * expected);
}

// The bounds are the 99.9th percentiles for 23 and 99 degrees of freedom.
it("makes every order of four people equally likely", () => {
  const orders = range(6000).map((seed) =>
    range(4)
      .map((number) => placeOf(number, [{ after: 0, through: 4, seed }]))
      .join(),
  );
  expect(chiSquared(orders, 24)).toBeLessThan(49.7);
});

it("gives the earliest of a million no better tenth of the line than the latest", () => {
  const shuffles = [{ after: 0, through: 1e6, seed: 0xdeadbeef }];
  const tenth = (value) => Math.floor((value - 1) / 1e5);
  const moves = range(20_000).map((it) => `${tenth(it * 50)} ${tenth(placeOf(it * 50, shuffles))}`);
  expect(chiSquared(moves, 100)).toBeLessThan(148.2);
});
