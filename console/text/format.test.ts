import { expect, it } from "vitest";
import { formatNumber, sentence, formatDuration } from "./format.ts";

it.each([
  [-3, "0 s"],
  [59.6, "1 min"],
  [185, "3 min 5 s"],
  [3605, "1 h"],
  [273_600, "3 d 4 h"],
])("says that %d seconds are %s", (seconds, words) => {
  expect(formatDuration(seconds)).toBe(words);
});

it("makes a sentence of a message without changing a name", () => {
  expect(sentence("cannot reach it")).toBe("Cannot reach it.");
  expect(sentence("edge.url is not set")).toBe("edge.url is not set.");
});

it("shows a small rate, but not what is left of one that has decayed", () => {
  expect([1.2e-28, 0.04, 4.26, 12.4, 2500].map(formatNumber)).toEqual([
    "0",
    "0.04",
    "4.3",
    "12",
    "2,500",
  ]);
});
