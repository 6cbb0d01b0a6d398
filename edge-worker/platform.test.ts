// Local workerd enforces none of Cloudflare's limits and never overloads, so a probe counts each
// request's calls, and breaks the room on demand.
import { afterAll, beforeAll, expect, it } from "vitest";
import { startSite, withPass, withTicket } from "./testing/site.ts";

/** Cloudflare's Free plan allows a request this many calls to objects. */
const MAX_OBJECT_CALLS = 1000;
const LONGEST_STREAM_SECONDS = 300;

const probe = `
import { AsyncLocalStorage } from "node:async_hooks";
const probed = { current: new AsyncLocalStorage(), counts: {}, overloaded: false };
function countCalls(owner, method, kind) {
  const real = owner[method];
  owner[method] = function (...args) {
    const count = probed.current.getStore();
    if (count) count[kind] += 1;
    return real.apply(this, args);
  };
}
countCalls(globalThis, "fetch", "fetches");
const realFetch = worker_default.fetch;
worker_default.fetch = (request, env, context) => {
  probed.namespaces ??= [countCalls(Object.getPrototypeOf(env.SHARDS), "idFromName", "objects")];
  const { pathname, searchParams } = new URL(request.url);
  if (pathname === "/probe") {
    probed.overloaded = searchParams.has("overloaded");
    return Response.json(probed.counts);
  }
  const count = (probed.counts[searchParams.get("as")] = { objects: 0, fetches: 0 });
  return probed.current.run(count, () => realFetch(request, env, context));
};
const realExchange = RoomObject.prototype.exchange;
RoomObject.prototype.exchange = function (...args) {
  if (probed.overloaded) throw Object.assign(new Error("overloaded"), { overloaded: true });
  return realExchange.apply(this, args);
};`;

let site;
beforeAll(async () => {
  const rooms = { sale: {}, broken: {} };
  const gated = Object.keys(rooms).map((room) => ({ path: `/${room}/*`, class: "browse", room }));
  site = await startSite(
    { routes: [{ path: "/pay/*", class: "core" }, ...gated], rooms },
    { probe },
  );
});
afterAll(() => site.stop());

const counts = async () => (await site.get("/probe")).body;

it("makes no more than a few subrequests for any request, and calls no object for core", async () => {
  const room = site.room("sale");
  await site.get("/pay/x?as=core");
  const pass = (await site.get("/sale/x?as=walkIn")).headers["surgegate-pass"];
  await site.get("/sale/x?as=holder", withPass(pass));
  const { ticket } = (await room.post("tickets?as=join")).body;
  await expect
    .poll(async () => (await site.get("/sale/x?as=redeem", withTicket(ticket))).status)
    .toBe(200);

  const { core, walkIn, join, holder, redeem } = await counts();
  expect({ core, walkIn }).toEqual({
    core: { objects: 0, fetches: 1 },
    walkIn: { objects: 1, fetches: 1 },
  });
  expect(Math.max(holder.objects, join.objects)).toBeLessThanOrEqual(1);
  expect(redeem.objects).toBeLessThanOrEqual(2);
});

it("keeps the longest stream inside a request's allowance of calls", async () => {
  const room = site.room("sale");
  await room.setRate(0);
  const { ticket } = await room.join();
  const startedAtMs = performance.now();
  const stream = await fetch(`${site.url}${room.path("events")}?as=stream`, {
    headers: withTicket(ticket),
  });
  await expect.poll(async () => (await counts()).stream.objects).toBeGreaterThanOrEqual(3);
  const perSecond = (await counts()).stream.objects / ((performance.now() - startedAtMs) / 1000);
  await stream.body.cancel();
  expect(perSecond * LONGEST_STREAM_SECONDS).toBeLessThan(MAX_OBJECT_CALLS);
});

it("lets pass holders go on, and shows newcomers the page, while the room is overloaded", async () => {
  const room = site.room("broken");
  const pass = await room.enter();
  await site.get("/probe?overloaded");
  expect((await site.get("/broken/x", withPass(pass))).status).toBe(200);
  expect((await site.get("/broken/x", { accept: "text/html" })).body).toContain(
    'data-scene="joining"',
  );
  expect((await room.post("tickets?as=refused")).body).toMatchObject({
    status: 503,
    code: "room_unreachable",
  });

  expect((await counts()).refused.objects, "an overloaded object is not called again").toBe(1);
  expect(await room.join()).toMatchObject({ position: 1 });
});
