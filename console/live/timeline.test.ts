import { expect, it } from "vitest";
import { timelineOf } from "./timeline.ts";

it("keeps the window's points, and breaks the lines where the admitter was away", () => {
  const history = [1000, 50_000, 51_200, 90_000, 91_000].map((atMs) => ({ atMs }));
  const { fromMs, timesMs, points } = timelineOf(history, 91_000, 60);
  expect(fromMs).toBe(31_000);
  expect(timesMs).toEqual([50_000, 51_200, 52_200, 90_000, 91_000]);
  expect(points).toEqual([history[1], history[2], null, history[3], history[4]]);
});
