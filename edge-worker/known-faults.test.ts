// Faults that users of other waiting rooms have reported. Those that need a clock are in
// room/known-faults.test.ts.
import { afterAll, beforeAll, expect, it } from "vitest";
import { inParallel } from "../test/support/http.ts";
import { startSite, withPass, withTicket } from "./testing/site.ts";

const finishing = [];
/** Answers once two requests are in, so that both have passed the gate. */
function twice(_, response) {
  if (finishing.push(response) < 2) return;
  for (const each of finishing) each.setHeader("Surgegate-End-Pass", "1").end();
}

let site;
beforeAll(async () => {
  const rooms = {
    sale: {},
    capped: { maxActive: 1 },
    brief: { claimWindow: "1s" },
    app: {},
    tabs: {},
  };
  const routes = [
    { path: "/assets/*", class: "core" },
    { path: "/checkout", class: "checkout", room: "sale" },
    ...Object.keys(rooms).map((room) => ({ path: `/${room}/*`, class: "browse", room })),
  ];
  site = await startSite({ routes, rooms }, { handlers: { twice } });
  await site.room("sale").setRate(0);
});
afterAll(() => site.stop());

it.each([
  "/Sale",
  "/sale/",
  "//sale",
  "/%73ale",
  "/sale?x=1",
  "/checkout?x=/assets/a.css",
  "/assets/../checkout",
])("queues %s, however it is spelled", async (target) => {
  expect((await site.get(target)).status).toBe(429);
});

it("keeps no place for clients that drop cookies", async () => {
  const room = site.room("sale");
  const { calls } = await room.report();
  const startedAtMs = performance.now();
  const joined = await inParallel(1050, 20, async (index) => {
    await site.get("/sale/x", { accept: "text/html" });
    return index % 21 === 0 ? room.join() : undefined;
  });
  const positions = joined.filter(Boolean).map(({ position }) => position);
  expect(Math.max(...positions)).toBe(50);
  // The room is called for the joins and for one snapshot a second, not for pages.
  const seconds = Math.ceil((performance.now() - startedAtMs) / 1000);
  expect((await room.report()).calls - calls).toBeLessThanOrEqual(50 + 5 * seconds);
});

it("tells a visitor who missed their turn so, and lets them join again", async () => {
  const room = site.room("brief");
  const { ticket } = await room.join();
  await expect.poll(() => room.status(ticket)).toMatchObject({ state: "lapsed" });
  await room.setRate(0);
  expect((await site.get("/brief/x", withTicket(ticket))).body.state).toBe("lapsed");
  expect(await room.join(ticket)).toMatchObject({ state: "waiting", position: 1 });
  expect(await room.report()).toMatchObject({ waiting: 1, totals: { joined: 2, lapsed: 1 } });
});

it("frees one slot when the backend ends a visit twice, and the old pass stops working", async () => {
  const room = site.room("capped");
  const pass = await room.enter();
  const [next, after] = [await room.join(), await room.join()];
  const [done] = await Promise.all([1, 2].map(() => site.get("/capped/twice", withPass(pass))));
  expect((await site.get("/capped/x", withPass(pass))).status).toBe(429);
  expect(done.headers["set-cookie"][0]).toMatch(/^surgegate_pass_capped=;.*Max-Age=0/);

  await expect.poll(() => room.enter(next.ticket)).toBeDefined();
  expect(await room.enter(after.ticket)).toBeUndefined();
  expect(await room.report()).toMatchObject({ active: 1, waiting: 1 });

  // An isolate that did not see the end learns of it from the room.
  await site.redeploy();
  await expect.poll(async () => (await site.get("/capped/x", withPass(pass))).status).toBe(429);
});

it("gives an app its pass in calm times, so that a later queue does not throw it out", async () => {
  const room = site.room("app");
  const pass = await room.enter();
  await room.setRate(0);
  await room.joinMany(5);
  expect((await site.get("/app/x")).status).toBe(429);
  expect((await site.get("/app/x", withPass(pass))).status).toBe(200);
});

it("keeps a place through a closed stream, a restart and two tabs, for one admission", async () => {
  const room = site.room("tabs");
  await room.setRate(0);
  await room.joinMany(2);
  const { ticket, position } = await room.join();
  const stream = await fetch(site.url + room.path("events"), { headers: withTicket(ticket) });
  await stream.body.cancel();
  await site.redeploy();

  const tabs = await Promise.all([room.join(ticket), room.join(ticket)]);
  expect(tabs).toMatchObject([
    { ticket, position },
    { ticket, position },
  ]);
  await room.setRate(50);
  await expect.poll(() => room.status(ticket)).toMatchObject({ state: "called" });
  const passes = await Promise.all(Array.from({ length: 20 }, () => room.enter(ticket)));
  expect([...new Set(passes)]).toEqual([expect.any(String)]);
  expect((await room.report()).totals).toMatchObject({ joined: 3, admitted: 1, walkedIn: 0 });
});
