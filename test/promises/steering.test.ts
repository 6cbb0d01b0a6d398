import { expect, it } from "vitest";
import { generateLoad } from "../../tools/rehearsal/load-generator.ts";
import { saleRoutes, startTestStack } from "../support/stack.ts";

const CAPACITY = 300;

it("lowers the rate when the shop slows, and raises it when the shop recovers", async () => {
  // The latency target is high, so that an overloaded shop exceeds it and a busy machine does not.
  await using stack = await startTestStack(
    {
      routes: saleRoutes,
      rooms: { sale: { admitPerSecond: { min: 1, start: 10, max: 100 } } },
      targets: { latencyP99: "400ms", visitLength: "4s" },
    },
    { shopCapacity: CAPACITY },
  );
  const stopLoad = new AbortController();
  const load = generateLoad({
    url: stack.urls.edge,
    seed: 1,
    phases: [{ seconds: 120, visitorsPerSecond: 30 }],
    corePerSecond: 2,
    pages: 4,
    visitMs: 4000,
    drainSeconds: 0,
    signal: stopLoad.signal,
  });
  const room = () => stack.admitter.get("/v1/rooms/sale");
  const rate = async () => (await room()).admitPerSecond;

  try {
    await expect.poll(async () => (await room()).waiting).toBeGreaterThan(50);
    await expect.poll(rate).toBeGreaterThan(12);

    await stack.shop.put("/lab/capacity", { unitsPerSecond: CAPACITY / 6 });
    await expect.poll(rate).toBeLessThan(4);
    expect((await room()).reason).toMatch(/P99|shop-cpu/);

    await stack.shop.put("/lab/capacity", { unitsPerSecond: CAPACITY });
    await expect.poll(rate).toBeGreaterThan(12);
  } finally {
    stopLoad.abort();
  }
  expect((await load).calledOutOfOrder).toBe(0);
});
