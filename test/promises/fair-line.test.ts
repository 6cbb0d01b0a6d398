import { setTimeout as sleep } from "node:timers/promises";
import { expect, it } from "vitest";
import { startBackend } from "../support/backend.ts";
import { saleRoutes, startTestStack } from "../support/stack.ts";

const RATE = 5;
const VISITORS = 30;

it("calls visitors in the order they joined, at no more than the rate", async () => {
  const backend = await startBackend();
  await using stack = await startTestStack({
    backend: backend.url,
    routes: saleRoutes,
    rooms: { sale: { admitPerSecond: { fixed: RATE } } },
  });
  const { visitors, admitter } = stack;

  await admitter.post("/v1/rooms/sale/pause");
  const tickets = [];
  for (let position = 1; position <= VISITORS; position++) {
    const joined = await visitors.join();
    expect(joined.position).toBe(position);
    tickets.push(joined.ticket);
  }

  // A refresh asks for the page again, and joins again.
  expect(await visitors.enter("/sale/refresh", tickets[9])).toBeUndefined();
  expect((await visitors.join(tickets[9])).position).toBe(10);
  await expect.poll(() => admitter.get("/v1/rooms/sale")).toMatchObject({ waiting: VISITORS });

  const resumedMs = performance.now();
  await admitter.post("/v1/rooms/sale/resume");
  const outside = new Set(tickets.keys());
  while (outside.size > 0) {
    const hasNewcomerWalkedIn = (await visitors.enter("/sale/newcomer")) !== undefined;
    // The line is read from the back, so once one visitor is called, everyone read later must be too.
    let isAnyoneBehindCalled = hasNewcomerWalkedIn;
    const called = [];
    for (const index of [...outside].toReversed()) {
      const isCalled = (await visitors.status(tickets[index])).state === "called";
      expect(isCalled || !isAnyoneBehindCalled, `visitor ${index} was overtaken`).toBe(true);
      isAnyoneBehindCalled ||= isCalled;
      if (isCalled) called.unshift(index);
    }
    for (const index of called) {
      if (await visitors.enter(`/sale/${index}`, tickets[index])) outside.delete(index);
    }
    await sleep(100);
  }

  expect(backend.seen.length).toBeGreaterThanOrEqual(VISITORS);
  for (const [before, { atMs }] of backend.seen.entries()) {
    const burst = RATE;
    expect(before + 1).toBeLessThanOrEqual(burst + (RATE * (atMs - resumedMs)) / 1000);
  }
  backend.stop();
});
