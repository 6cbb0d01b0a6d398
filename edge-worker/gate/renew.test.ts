// Time is not waited for: a pass is signed again as it would look some minutes later.
import { once } from "node:events";
import { decodeJwt } from "jose";
import { afterAll, beforeAll, expect, it } from "vitest";
import { mintPass } from "../../envoy-filter/testing/passes.ts";
import { startSite, withPass } from "../testing/site.ts";

const MINUTE = 60;
const PAGE = { accept: "text/html" };

/** The room never answers a batch that has an operation on the pass "stuck". */
const probe = `
const realExchange = RoomObject.prototype.exchange;
RoomObject.prototype.exchange = function (...args) {
  return JSON.stringify(args).includes('"stuck"') ? scheduler.wait(1e6) : realExchange.apply(this, args);
};`;

const handlers = {
  cacheable: (_, response) => response.setHeader("cache-control", "public, max-age=60").end(),
  slow: (_, response) => site.origin.server.emit("slowRequest", response),
};

let site;
beforeAll(async () => {
  const capped = { maxActive: 10 };
  const rooms = { sale: {}, fixed: { renewUpTo: "off" }, slow: capped, capped, ended: capped };
  const routes = [
    { path: "/pay/*", class: "core" },
    { path: "/sale/checkout", class: "checkout", room: "sale" },
    ...Object.keys(rooms).map((room) => ({ path: `/${room}/*`, class: "browse", room })),
  ];
  site = await startSite({ routes, rooms }, { handlers, probe });
});
afterAll(() => site.stop());

const nowSeconds = () => Math.floor(Date.now() / 1000);

function passWith({ minutesLeft, minutesInside = 15 - minutesLeft, ...claims }) {
  const [iat, exp] = [nowSeconds() - minutesInside * MINUTE, nowSeconds() + minutesLeft * MINUTE];
  return mintPass({ iat, exp, ...claims });
}

const cookieOf = (...passes) => ({
  cookie: passes.map((pass) => `surgegate_pass_sale=${pass}`).join("; "),
});

async function renewalAt(target, headers) {
  const answer = await site.get(target, headers);
  expect(answer.status).toBe(200);
  const pass = answer.headers["surgegate-pass"];
  return pass && decodeJwt(pass);
}

it.each(["/sale/item", "/sale/checkout", "/pay/step", "/about"])(
  "gives a shopper who loads %s a whole passTtl again, however little was used",
  async (target) => {
    const pass = passWith({ minutesLeft: 13 });
    const { jti, iat } = decodeJwt(pass);
    const before = nowSeconds();
    const renewed = await renewalAt(target, { ...cookieOf(pass), ...PAGE });
    expect(renewed).toMatchObject({ jti, iat });
    expect(renewed.exp).toBeGreaterThanOrEqual(before + 15 * MINUTE);
    expect(renewed.exp).toBeLessThanOrEqual(nowSeconds() + 15 * MINUTE);
  },
);

it("stops an hour after admission", async () => {
  const pass = passWith({ minutesLeft: 2, minutesInside: 50 });
  const last = await renewalAt("/sale/item", withPass(pass));
  expect(last.exp - last.iat).toBe(60 * MINUTE);
  expect(await renewalAt("/sale/item", withPass(mintPass(last)))).toBeUndefined();
});

it.each([
  ["a new pass", "/sale/item", { minutesLeft: 15 }],
  ["a pass in its checkout grace", "/sale/checkout", { minutesLeft: 0 }],
  ["under renewUpTo: off", "/fixed/item", { minutesLeft: 2, room: "fixed" }],
])("does not renew %s", async (_, target, claims) => {
  expect(await renewalAt(target, withPass(passWith(claims)))).toBeUndefined();
});

it("changes an ungated answer only for a page that renews a pass", async () => {
  const cacheControlOf = async (headers) =>
    (await site.get("/pay/cacheable", headers)).headers["cache-control"];
  const [due, fresh] = [13, 15].map((minutesLeft) => cookieOf(passWith({ minutesLeft })));
  expect(await cacheControlOf({ ...due, ...PAGE })).toBe("private, max-age=60");
  expect(await cacheControlOf(due)).toBe("public, max-age=60");
  expect(await cacheControlOf({ ...fresh, ...PAGE })).toBe("public, max-age=60");
});

it("goes by the longest-lasting of several cookies", async () => {
  const [old, renewed] = [2, 15].map((minutesLeft) => passWith({ minutesLeft }));
  expect(await renewalAt("/sale/item", cookieOf(old, renewed))).toBeUndefined();
});

it("renews while the room does not answer", async () => {
  const pass = passWith({ minutesLeft: 2, room: "slow", jti: "stuck" });
  expect(await renewalAt("/slow/item", withPass(pass))).toMatchObject({ jti: "stuck" });
});

it("tells a room with maxActive, which counts the pass", async () => {
  const room = site.room("capped");
  const [line] = decodeJwt(await room.enter()).jti.split(".");
  const uncounted = passWith({ minutesLeft: 2, room: "capped", jti: `${line}.-99` });
  await renewalAt("/capped/item", withPass(uncounted));
  await expect.poll(async () => (await room.report()).active).toBe(2);
});

it("does not hand back a pass that was ended while the backend answered", async () => {
  const room = site.room("ended");
  const { jti } = decodeJwt(await room.enter());
  const headers = withPass(passWith({ minutesLeft: 2, room: "ended", jti }));
  const arrived = once(site.origin.server, "slowRequest");
  const renewal = renewalAt("/ended/slow", headers);
  const [slowResponse] = await arrived;
  await site.get("/ended/done", headers);
  slowResponse.end();
  expect(await renewal).toBeUndefined();
  await expect.poll(async () => (await room.report()).active).toBe(0);
});
