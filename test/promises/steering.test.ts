import { expect, it } from "vitest";
import { generateLoad } from "../../tools/rehearsal/load-generator.ts";
import { saleRoutes, startTestStack } from "../support/stack.ts";

const CAPACITY = 300;
// The rate returns in proportion to the seconds of overload and to the length of a visit, which the
// law rounds up to 5, 10 or 20 s. A visit this short stays under 10 s even if it is shed and retried.
const VISIT_MS = 2000;

it("lowers the rate when the shop slows, and raises it when the shop recovers", async () => {
  // The latency target is high, so that an overloaded shop exceeds it and a busy machine does not.
  await using stack = await startTestStack(
    {
      routes: saleRoutes,
      rooms: { sale: { admitPerSecond: { min: 1, start: 10, max: 15 } } },
      targets: { latencyP99: "400ms", visitLength: `${VISIT_MS}ms` },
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
    visitMs: VISIT_MS,
    drainSeconds: 0,
    signal: stopLoad.signal,
  });
  const room = () => stack.admitter.get("/v1/rooms/sale");
  const rate = async () => (await room()).admitPerSecond;

  try {
    await expect.poll(async () => (await room()).waiting).toBeGreaterThan(50);
    // The law must first see the healthy shop, or it takes the slow one's P99 for the idle P99.
    await expect.poll(async () => (await room()).totals.admitted).toBeGreaterThan(120);
    await expect.poll(rate).toBeGreaterThan(12);

    await stack.shop.put("/lab/capacity", { unitsPerSecond: CAPACITY / 6 });
    await expect.poll(room).toMatchObject({
      admitPerSecond: expect.toSatisfy((perSecond) => perSecond < 4),
      reason: expect.stringMatching(/P99|shop-cpu/),
    });

    await stack.shop.put("/lab/capacity", { unitsPerSecond: CAPACITY });
    await expect.poll(rate).toBeGreaterThan(12);
  } finally {
    stopLoad.abort();
  }
  expect((await load).calledOutOfOrder).toBe(0);
});
