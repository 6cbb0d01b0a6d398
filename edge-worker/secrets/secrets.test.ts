import { decodeProtectedHeader } from "jose";
import { afterAll, beforeAll, expect, it } from "vitest";
import { startSite, withPass } from "../testing/site.ts";

const [FIRST, SECOND] = ["first", "second"].map((id) => `${id}:${id.repeat(8)}`);

let site;
beforeAll(async () => {
  const routes = [
    { path: "/pay/*", class: "core" },
    { path: "/sale/*", class: "browse", room: "sale" },
    { path: "/vip/*", class: "browse", room: "vip" },
  ];
  const rooms = { sale: {}, vip: {} };
  site = await startSite({ routes, rooms }, { env: { SURGEGATE_PASS_KEYS: FIRST } });
});
afterAll(() => site.stop());

const statuses = (...targets) =>
  Promise.all(targets.map(async (it) => (await site.get(it)).status));

it("rotates keys with nobody thrown out", async () => {
  const room = site.room("sale");
  const pass = await room.enter();
  await room.setRate(0);
  const { ticket } = await room.join();

  await site.redeploy({ SURGEGATE_PASS_KEYS: `${SECOND},${FIRST}` });
  expect((await site.get("/sale/x", withPass(pass))).status).toBe(200);
  const polled = await site.get(room.path("status"), { cookie: `surgegate_ticket_sale=${ticket}` });
  const renewed = polled.body.ticket;
  expect(decodeProtectedHeader(renewed).kid).toBe("second");
  expect(polled.headers["set-cookie"][0]).toContain(renewed);

  await site.redeploy({ SURGEGATE_PASS_KEYS: SECOND });
  expect(await room.status(renewed)).toMatchObject({ state: "waiting", position: 1 });
  expect((await site.get("/sale/x", withPass(pass))).status).toBe(429);
  expect((await room.report()).keyFingerprints).toEqual([expect.stringMatching(/^second:\w{8}$/)]);
});

it("closes gated routes and the control endpoints without secrets, and lets core through", async () => {
  await site.redeploy({ SURGEGATE_PASS_KEYS: undefined, SURGEGATE_CONTROL_KEY: undefined });
  expect(await statuses("/pay/x", "/about", "/sale/x")).toEqual([200, 200, 503]);
  expect((await site.room("sale").join()).detail).toContain(
    "wrangler secret put SURGEGATE_PASS_KEYS",
  );
  const control = await site.get("/.surgegate/control/rooms/sale/rate", {
    authorization: "Bearer undefined",
  });
  expect(control.status).toBe(401);
});

it("lets SURGEGATE_MODE switch the gate off, whatever the admitter said last", async () => {
  await site.redeploy({ SURGEGATE_MODE: "Off\n", SURGEGATE_PASS_KEYS: "malformed" });
  expect((await site.room("sale").setRate(0)).mode).toBe("off");
  expect(await statuses("/sale/x", "/sale/..%2fvip/x")).toEqual([200, 200]);
});
