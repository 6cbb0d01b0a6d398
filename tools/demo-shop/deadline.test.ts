import { setTimeout as sleep } from "node:timers/promises";
import { Registry } from "@prometheus-io/client";
import { expect, it } from "vitest";
import { LATE_REWARDS, lateRewardCounter } from "./deadline.ts";

const stall = (ms) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);

it("counts an answer that misses the deadline, and none that the shop's own stall held up", async () => {
  const metrics = new Registry();
  const countIfLate = lateRewardCounter(metrics);

  const first = countIfLate(sleep(245));
  stall(20);
  const second = countIfLate(sleep(245));
  stall(300);
  await Promise.all([first, second]);
  expect(await metrics.metrics()).toContain(`${LATE_REWARDS} 0`);

  const { promise, resolve } = Promise.withResolvers();
  const late = countIfLate(promise);
  await expect.poll(() => metrics.metrics()).toContain(`${LATE_REWARDS} 1`);
  resolve("granted");
  expect(await late).toBe("granted");
});
