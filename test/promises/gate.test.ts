import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { isGated } from "../../contracts/paths/pattern.ts";
import { pathVectors, vectorRoutes } from "../../contracts/vectors/paths.ts";
import { startBackend } from "../support/backend.ts";
import { send } from "../support/http.ts";
import { startTestStack } from "../support/stack.ts";

let backend, stack, pass;

beforeAll(async () => {
  backend = await startBackend();
  const rooms = { sale: {}, vip: {} };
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
