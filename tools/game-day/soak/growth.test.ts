import { expect, it } from "vitest";
import { growthOf } from "./growth.ts";

const run = (usageAt) => Array.from({ length: 90 }, (_, sample) => usageAt(sample));

it.each([
  ["a warm-up", (at) => ({ megabytes: Math.min(200, 50 + 10 * at), files: 20 }), true],
  ["garbage collection", (at) => ({ megabytes: 100 + 10 * (at % 7), files: 20 }), true],
  [
    "a short burst of connections",
    (at) => ({ megabytes: 100, files: at > 60 && at < 70 ? 70 : 20 }),
    true,
  ],
  [
    "more connections for most of the time",
    (at) => ({ megabytes: 100, files: at > 60 && at < 85 ? 70 : 20 }),
    false,
  ],
  ["a slow leak of sockets", (at) => ({ megabytes: 100, files: 20 + Math.floor(at / 3) }), false],
  ["a leak of memory", (at) => ({ megabytes: 100 + at, files: 20 }), false],
  ["a leak of sockets", (at) => ({ megabytes: 100, files: 20 + at }), false],
])("judges %s", (_, usageAt, isStable) => {
  expect(growthOf("part", run(usageAt)).isStable).toBe(isStable);
});
