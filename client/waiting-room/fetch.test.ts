import { afterAll, beforeAll, expect, it } from "vitest";
import { startSite } from "../../edge-worker/testing/site.ts";
import { mintPass } from "../../envoy-filter/testing/passes.ts";
import { createWaitingFetch } from "./fetch.ts";

const finish = (_, response) =>
  response.writeHead(303, { location: "/order/thanks", "surgegate-end-pass": "1" }).end();

// The origin's own URL is another origin to the wrapper.
const leave = (_, response) =>
  response.writeHead(302, { location: `${site.origin.url}/back` }).end();
const back = (_, response) =>
  response.writeHead(302, { location: `${site.url}/bounce/leave` }).end();

let site;
beforeAll(async () => {
  const rooms = Object.fromEntries(
    ["calm", "busy", "resumed", "reset", "order", "bounce"].map((name) => [name, {}]),
  );
  const over = { schedule: { endsAt: "2020-01-01T00:00:00Z" }, afterEnd: "closed" };
  const shed = (_, response) =>
    response.writeHead(429, { "content-type": "application/problem+json" }).end("{}");
  site = await startSite(
    { rooms: { ...rooms, over, checked: { turnstile: { siteKey: "key" } } } },
    { handlers: { shed, finish, leave, back } },
  );
});
afterAll(() => site.stop());

async function heldRoom(name) {
  const room = site.room(name);
  await room.setRate(0);
  return room;
}

it("keeps a walk-in's pass, sends it to no other origin, and drops it when it is ended", async () => {
  const shopFetch = createWaitingFetch();
  await shopFetch(`${site.url}/calm/a`);
  expect((await shopFetch(`${site.url}/calm/shed`)).status).toBe(429);
  await shopFetch(`${site.origin.url}/direct`);
  expect(site.origin.seen.at(-1).headers["surgegate-pass"]).toBeUndefined();
  expect((await site.room("calm").report()).totals.walkedIn).toBe(1);

  await shopFetch(`${site.url}/calm/done`);
  await shopFetch(`${site.url}/about`);
  expect(site.origin.seen.at(-1).headers["surgegate-pass"]).toBeUndefined();
});

it("waits once for several requests, through a redeploy, and sends their bodies once", async () => {
  const room = await heldRoom("busy");
  await room.joinMany(2);
  const progress = [];
  const shopFetch = createWaitingFetch({ onProgress: (status) => progress.push(status) });
  const posts = ["a", "b"].map((body) =>
    shopFetch(`${site.url}/busy/order`, { method: "POST", body }),
  );
  await expect.poll(() => progress[1]).toMatchObject({ state: "waiting", position: 3 });
  await site.redeploy();
  await room.setRate(50);

  const texts = await Promise.all(posts.map(async (post) => (await post).text()));
  expect(texts).toEqual(["<h1>The shop</h1>a", "<h1>The shop</h1>b"]);
  expect(progress.at(-1).state).toBe("called");
  expect(site.origin.seen.filter(({ target }) => target === "/busy/order")).toHaveLength(2);
  expect((await room.report()).totals).toMatchObject({ joined: 3, admitted: 1 });
});

it("stops when aborted, and a later run of the app has the same place", async () => {
  const room = await heldRoom("resumed");
  const items = new Map();
  const storage = {
    getItem: (key) => items.get(key) ?? null,
    setItem: (key, value) => items.set(key, value),
  };
  for (let run = 0; run < 2; run++) {
    const leaving = new AbortController();
    const shopFetch = createWaitingFetch({ storage, onProgress: () => leaving.abort() });
    await expect(shopFetch(`${site.url}/resumed/x`, leaving)).rejects.toMatchObject({
      name: "AbortError",
    });
  }
  expect((await room.report()).totals.joined).toBe(1);
});

it("never repeats a request that was carried out and redirected to the line", async () => {
  const room = site.room("order");
  const openings = [];
  const shopFetch = createWaitingFetch({ onProgress: () => openings.push(room.setRate(50)) });
  const finished = () => site.origin.seen.filter(({ target }) => target === "/order/finish").length;
  for (const [method, status, times] of [
    ["POST", 429, 1],
    ["GET", 200, 2],
  ]) {
    await room.setRate(50);
    await shopFetch(`${site.url}/order/cart`);
    await Promise.all(openings);
    await room.setRate(0);
    expect((await shopFetch(`${site.url}/order/finish`, { method })).status).toBe(status);
    expect(finished()).toBe(times);
  }
});

it("gives up on a URL that keeps leading back to itself through another origin", async () => {
  const shopFetch = createWaitingFetch();
  await shopFetch(`${site.url}/bounce/item`);
  const room = await heldRoom("bounce");
  expect((await shopFetch(`${site.url}/bounce/leave`)).status).toBe(429);
  expect((await room.report()).totals.joined).toBe(0);
});

it("rejects when waiting cannot help", async () => {
  const [reset] = [await heldRoom("reset"), await heldRoom("checked")];
  const shopFetch = createWaitingFetch({ onProgress: () => void reset.command("reset") });
  await expect(shopFetch(`${site.url}/reset/x`)).rejects.toMatchObject({ code: "lapsed" });
  await expect(createWaitingFetch()(`${site.url}/over/x`)).rejects.toMatchObject({ code: "ended" });
  await expect(createWaitingFetch()(`${site.url}/checked/x`)).rejects.toMatchObject({
    code: "not_configured",
  });
});

it("keeps a renewed pass when an older one arrives late or from a cache", async () => {
  const [older, renewed] = [1000, 2000].map((exp) => mintPass({ exp }));
  const given = [renewed, older, older];
  const sent = [];
  const shopFetch = createWaitingFetch({
    fetch: async (request) => {
      sent.push(request.headers.get("surgegate-pass"));
      return new Response("", { headers: { "surgegate-pass": given.shift() } });
    },
  });
  while (given.length > 0) await shopFetch("https://shop.example/sale/item");
  expect(sent).toEqual([null, renewed, renewed]);
});
