import { afterAll, beforeAll, expect, it } from "vitest";
import { startBackend } from "../support/backend.ts";
import { inParallel, send } from "../support/http.ts";
import { saleRoutes, startTestStack } from "../support/stack.ts";

let backend, stack, withPass;

beforeAll(async () => {
  backend = await startBackend();
  stack = await startTestStack({
    backend: backend.url,
    routes: saleRoutes,
    rooms: { sale: { campaign: "giveaway", admitPerSecond: { fixed: 5 } } },
    limits: { requestsPerSecond: 50, perPass: { perSecond: 1000, burst: 1000 } },
    campaigns: { giveaway: { currency: "JPY", budget: 1_000_000, cashback: "20%" } },
  });
  const pass = await stack.visitors.enter("/sale/");
  withPass = { headers: { "Surgegate-Pass": pass } };
});
afterAll(async () => {
  await stack.stop();
  backend.stop();
});

/** Pays through both tiers for as long as a flood of every kind lasts. */
async function payDuringFlood() {
  const { edge, envoy } = stack.urls;
  const kinds = [
    () => send(edge, "/sale/x"),
    () => send(edge, "/.surgegate/rooms/sale/tickets", { method: "POST" }),
    () => send(edge, "/sale/x", withPass),
    () => send(envoy, "/sale/x"),
    () => send(envoy, "/sale/checkout", withPass),
  ];
  let isFlooding = true;
  const flood = inParallel(2500, 100, (index) => kinds[index % kinds.length]());
  const over = flood.finally(() => (isFlooding = false));
  const payments = [];
  while (isFlooding || payments.length < 100) {
    const pay = (tier) => send(tier, "/pay/charge", { method: "POST", json: { amount: 100 } });
    payments.push(...(await Promise.all([edge, envoy].map(pay))));
  }
  const statuses = (answers) => new Set(answers.map(({ status }) => status));
  return { payments: statuses(payments), flood: statuses(await over) };
}

it("pays during a flood, while gated requests hang at the backend", async () => {
  const hanging = [];
  await expect
    .poll(() => {
      hanging.push(send(stack.urls.envoy, "/sale/checkout?hold", withPass));
      return backend.held.length;
    })
    .toBeGreaterThanOrEqual(10);

  const { payments, flood } = await payDuringFlood();
  backend.release();
  await Promise.all(hanging);
  expect(payments).toEqual(new Set([200]));
  expect([...flood]).toEqual(expect.arrayContaining([403, 429]));
});

it("pays during a flood with the admitter, the sidecar and Redis dead", async () => {
  for (const name of ["admitter", "sidecar", "redis", "ledger"]) {
    await stack.parts[name].kill();
  }
  expect((await payDuringFlood()).payments).toEqual(new Set([200]));
});
