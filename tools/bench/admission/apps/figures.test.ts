import { expect, it } from "vitest";
import { p99Ms, purchaseShare, rateRange, secondsUntil } from "./figures.ts";

const run = (length, secondAt) => Array.from({ length }, (_, at) => secondAt(at));
const hasReached = (window) => purchaseShare(window, 10) >= 0.65;

it("dates a target to the middle of the first window that meets it", () => {
  // The window from 43 to 63 s is the first with 13 of its 20 seconds at full capacity.
  const seconds = run(100, (at) => ({ purchases: at < 50 ? 0 : 10 }));
  expect(secondsUntil(seconds, hasReached)).toBe(53);
});

it("does not take a burst at the end of a run for the target", () => {
  const seconds = run(100, (at) => ({ purchases: at < 95 ? 0 : 10 }));
  expect(secondsUntil(seconds, hasReached)).toBe(Infinity);
});

it("does not take an early burst, after which purchases fall away, for the target", () => {
  const seconds = run(100, (at) => ({ purchases: at < 30 ? 10 : 2 }));
  expect(secondsUntil(seconds, hasReached)).toBe(Infinity);
});

it("measures the rate's spread on whichever side is further from the mean", () => {
  const seconds = [5, 5, 5, 1].map((rate) => ({ rate }));
  expect(rateRange(seconds)).toEqual({ lowest: 1, highest: 5, spread: 0.75 });
});

it("does not let quick refusals lower the P99", () => {
  const served = run(100, (at) => ({ ms: at + 1, hasFailed: false }));
  const shed = run(900, () => ({ ms: 1, hasFailed: true }));
  expect(p99Ms([{ answers: served }, { answers: shed }])).toBe(99);
});
