// The admitter with real rooms and a real Envoy, as it dies and comes back.
import { expect, it } from "vitest";
import { inParallel, send } from "../test/support/http.ts";
import { saleRoutes, startTestStack } from "../test/support/stack.ts";

it("leaves rooms on their fallback while it is dead, and takes over again", async () => {
  const rooms = { sale: { admitPerSecond: { start: 50, fallback: 20 } } };
  await using stack = await startTestStack({ routes: saleRoutes, rooms });
  const walksIn = async () => (await stack.visitors.enter("/sale/")) !== undefined;

  await stack.admitter.put("/v1/rooms/sale/override", { admitPerSecond: 0, forSeconds: 3600 });
  await expect.poll(walksIn).toBe(false);

  await stack.parts.admitter.stop("SIGKILL");
  await expect.poll(walksIn).toBe(true);

  await stack.parts.admitter.start();
  const fleet = async () => (await stack.admitter.get("/v1/status")).fleet;
  await expect.poll(fleet).toMatchObject([{ reporting: true }]);
  expect(await stack.admitter.get("/v1/rooms/sale")).toMatchObject({ admitPerSecond: 0 });
  await expect.poll(walksIn).toBe(false);
});

it("sheds with no waiting room, and its brake opens while it is dead", async () => {
  const settings = {
    routes: saleRoutes.map(({ path, class: kind }) => ({ path, class: kind })),
    filter: { requirePass: false },
    targets: { latencyP99: "40ms" },
  };
  await using stack = await startTestStack(settings, { shopCapacity: 60 });
  async function isShedding() {
    const answers = await inParallel(60, 30, () => send(stack.urls.envoy, "/sale/"));
    return answers.some(({ status }) => status === 429);
  }

  // The reason changes each second, and in some seconds it names the shop's timeouts instead.
  const reasonForShedding = async () =>
    (await isShedding()) ? (await stack.admitter.get("/v1/status")).decision.reason : "none";
  await expect.poll(reasonForShedding).toMatch(/latency|shop-cpu/);
  expect((await send(stack.urls.envoy, "/pay/status")).status).toBe(200);

  await stack.parts.admitter.stop("SIGKILL");
  await expect.poll(isShedding).toBe(false);

  await stack.parts.admitter.start();
  await expect.poll(isShedding).toBe(true);
});
