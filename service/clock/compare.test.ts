import { expect, it } from "vitest";
import { compareClocks } from "./compare.ts";

const [MINUTE, DAY] = [60_000, 86_400_000];
const T = Date.UTC(2026, 11, 1);
const last = { wallMs: T, uptimeMs: DAY, bootId: "a" };
/** A minute after `last`, on the same boot or after a reboot. */
const sameBoot = (wallMs) => ({ wallMs, uptimeMs: DAY + MINUTE, bootId: "a" });
const rebooted = (wallMs) => ({ wallMs, uptimeMs: MINUTE, bootId: "b" });

it.each([
  ["a clock that ran on", sameBoot(T + MINUTE), last, { Redis: T + 2 * MINUTE }],
  ["a small correction", sameBoot(T - MINUTE), last, {}],
  ["a reboot after a weekend", rebooted(T + 3 * DAY), last, { Redis: T + 3 * DAY }],
  ["a first start", rebooted(T), undefined, { Redis: T }],
])("trusts %s", (_, now, last, stores) => {
  expect(compareClocks({ now, last, stores, processAgeMs: 0 })).toEqual({ timeMs: now.wallMs });
});

it.each([
  ["a jump that Redis shares", sameBoot(T + DAY), last, { Redis: T + DAY }, T + MINUTE, "uptime"],
  ["a jump back", sameBoot(T - DAY), last, {}, T + MINUTE, "uptime"],
  ["a store's jump", sameBoot(T + MINUTE), last, { MySQL: T + DAY }, T + MINUTE, "MySQL says"],
  ["a first start that is ahead", rebooted(T + DAY), undefined, { Redis: T }, T, "Redis says"],
  ["a reboot into next month", rebooted(T + 31 * DAY), last, {}, T, "last ran"],
  ["a reboot into the past", rebooted(0), last, { Redis: T + DAY }, T + DAY, "last ran"],
  ["a store in the past", rebooted(T + DAY), last, { Redis: 0 }, T + DAY, "Redis says"],
])("distrusts %s, and estimates the time", (_, now, last, stores, timeMs, cause) => {
  expect(compareClocks({ now, last, stores, processAgeMs: 0 })).toEqual({
    timeMs,
    problem: expect.stringContaining(cause),
  });
});
