import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { isGated } from "../../contracts/paths/pattern.ts";
import { pathVectors, vectorRoutes } from "../../contracts/vectors/paths.ts";
import { startBackend } from "../support/backend.ts";
import { send } from "../support/http.ts";
import { startTestStack } from "../support/stack.ts";

let backend, stack, pass;

beforeAll(async () => {
  backend = await startBackend();
  const rooms = { sale: {}, vip: { bypass: { addresses: ["203.0.113.0/24"] } } };
  stack = await startTestStack({ backend: backend.url, routes: vectorRoutes, rooms });
  pass = await stack.visitors.enter("/sale/");
  await stack.admitter.post("/v1/rooms/sale/pause");
  await stack.admitter.post("/v1/rooms/vip/pause");
});
afterAll(async () => {
  await stack.stop();
  backend.stop();
});

const needsNoPass = ({ expected }) => !isGated(expected);

describe.each(["edge", "envoy"])("at the %s", (tier) => {
  async function reachesBackend({ method = "GET", target, headers: own = {} }, more = {}) {
    backend.seen.length = 0;
    const headers = { host: "shop.example", ...own, ...more };
    const { status } = await send(stack.urls[tier], target, { method, headers });
    expect(status, target).toBeLessThan(500);
    return backend.seen.length > 0;
  }

  it("no spelling of a gated path reaches the backend without a pass", async () => {
    for (const vector of pathVectors.filter((each) => !needsNoPass(each))) {
      expect(await reachesBackend(vector), vector.target).toBe(false);
    }
  });

  it("other paths arrive as they were sent", async () => {
    for (const vector of pathVectors.filter(needsNoPass)) {
      await reachesBackend(vector);
      expect(backend.seen.map(({ target }) => target)).toEqual([vector.target]);
    }
  });

  it("a monitor's token never reaches the backend", async () => {
    const headers = { "surgegate-bypass": stack.secrets.token, "surgegate-pass": pass };
    for (const target of ["/pay/x", "/sale/static/a.css", "/about", "/sale/x"]) {
      expect(await reachesBackend({ target }, headers)).toBe(true);
      expect(backend.seen[0].headers).not.toHaveProperty("surgegate-bypass");
    }
  });

  it("a pass opens its own room, by header or by cookie, and no other", async () => {
    const [header, cookie] = [
      { "Surgegate-Pass": pass },
      { cookie: `surgegate_pass_sale=${pass}` },
    ];
    expect(await reachesBackend({ target: "/sale/x" }, header)).toBe(true);
    expect(await reachesBackend({ target: "/sale/checkout" }, cookie)).toBe(true);
    expect(await reachesBackend({ target: "/vip/x" }, header)).toBe(false);
    expect(await reachesBackend({ target: "/sale/../vip/x" }, header)).toBe(false);
  });
});

it("bypass leads through a paused room and Envoy, and the admitter counts it", async () => {
  const statuses = [];
  for (const headers of [
    { "cf-connecting-ip": "203.0.113.9" },
    { "surgegate-bypass": stack.secrets.token },
  ]) {
    for (const tier of ["edge", "envoy"]) {
      statuses.push((await send(stack.urls[tier], "/vip/x", { headers })).status);
    }
  }
  expect(statuses).toEqual([200, 403, 200, 403]);
  await expect
    .poll(async () => (await stack.admitter.get("/v1/rooms/vip")).totals.bypassed)
    .toBe(2);
  await expect
    .poll(() => stack.admitter.get("/metrics"))
    .toContain('surgegate_room_bypassed_total{room="vip"} 2');
});
