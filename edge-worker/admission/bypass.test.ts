import { decodeJwt } from "jose";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { secrets, tokens } from "../../test/support/fixtures.ts";
import { send } from "../../test/support/http.ts";
import { startSite, withPass } from "../testing/site.ts";

const bypass = {
  addresses: ["203.0.113.0/24", "198.51.100.7", "2001:db8:1::/48"],
  verifiedBots: true,
};
const rooms = {
  sale: { bypass },
  counted: { bypass },
  unlisted: {},
  full: { bypass, maxActive: 1 },
  early: { bypass, schedule: { opensAt: "2999-01-01T00:00:00Z" } },
  ended: { bypass, schedule: { endsAt: "2001-01-01T00:00:00Z" }, afterEnd: "closed" },
  unreachable: { bypass },
};
const routes = [
  { path: "/pay/*", class: "core" },
  { path: "/static/*", class: "open" },
  ...Object.keys(rooms).map((room) => ({ path: `/${room}/*`, class: "browse", room })),
];

/** One room never answers, so a request that waited for it would never be let in. */
const probe = `
const realExchange = RoomObject.prototype.exchange;
RoomObject.prototype.exchange = function (...args) {
  return this.ctx.id.name === "unreachable" ? new Promise(() => {}) : realExchange.apply(this, args);
};`;

const from = (address) => ({ "cf-connecting-ip": address });
const office = from("203.0.113.9");
const monitor = { "surgegate-bypass": tokens.bypass };
/** Miniflare fills `request.cf` from this header. */
const withCf = (cf) => ({ "mf-cf-blob": JSON.stringify(cf) });
const crawler = withCf({ verifiedBotCategory: "Search Engine Crawler" });

let site;
beforeAll(async () => {
  site = await startSite({ routes, rooms }, { probe, env: { SURGEGATE_PLATFORM: "cloudflare" } });
  for (const name of ["sale", "counted", "unlisted"]) await site.room(name).command("pause");
});
afterAll(() => site.stop());

const statusOf = async (target, headers) => (await site.get(target, headers)).status;

describe("in a paused room", () => {
  it.each([
    ["203.0.113.0", 200],
    ["203.0.113.255", 200],
    ["::ffff:203.0.113.9", 200],
    ["198.51.100.7", 200],
    ["2001:DB8:1:ffff::1", 200],
    ["203.0.114.0", 429],
    ["198.51.100.70", 429],
    ["2001:db8:2::1", 429],
    ["192.0.2.1, 203.0.113.9", 429],
    ["office", 429],
  ])("%s gets %i", async (address, status) => {
    expect(await statusOf("/sale/x", from(address))).toBe(status);
  });

  it("an address counts only in the room that lists it, and only from CF-Connecting-IP", async () => {
    expect(await statusOf("/unlisted/x", office)).toBe(429);
    expect(await statusOf("/sale/x", { "x-forwarded-for": "203.0.113.9" })).toBe(429);
  });

  it("a token opens every room, if it has the role bypass", async () => {
    expect(await statusOf("/unlisted/x", monitor)).toBe(200);
    const others = [tokens.all, secrets.SURGEGATE_CONTROL_KEY, `${tokens.bypass}0`, ""];
    for (const token of others) {
      expect(await statusOf("/unlisted/x", { "surgegate-bypass": token })).toBe(429);
    }
  });

  it("the visitor gets an ordinary pass, which is counted once and apart from the line", async () => {
    const room = site.room("counted");
    await room.join();
    const { headers } = await site.get("/counted/x", office);
    const pass = headers["surgegate-pass"];
    const { iat, exp } = decodeJwt(pass);
    expect(exp - iat).toBe(15 * 60);
    expect(headers["set-cookie"].join()).toContain(`surgegate_pass_counted=${pass}`);
    expect(await statusOf("/counted/x", { ...from("192.0.2.1"), ...withPass(pass) })).toBe(200);
    expect(await statusOf("/counted/x", { ...office, ...withPass(pass) })).toBe(200);
    await site.get("/counted/x", monitor);

    await expect
      .poll(async () => (await room.report()).totals)
      .toEqual({ joined: 1, admitted: 0, lapsed: 0, walkedIn: 0, bypassed: 2 });
  });
});

it.each(["early", "ended", "unreachable"])("lets staff into a room that is %s", async (room) => {
  expect(await statusOf(`/${room}/x`, office)).toBe(200);
  expect(await statusOf(`/${room}/x`, monitor)).toBe(200);
});

it("takes no slot of maxActive, and needs none", async () => {
  const room = site.room("full");
  for (let visit = 0; visit < 3; visit++) await site.get("/full/x", monitor);
  expect(await room.enter()).toBeDefined();
  expect(await room.enter()).toBeUndefined();
  expect(await statusOf("/full/x", office)).toBe(200);
  expect((await room.report()).active).toBe(1);
});

it("never forwards the header, whatever the route, the method and the token", async () => {
  const pass = (await site.get("/sale/x", office)).headers["surgegate-pass"];
  site.origin.seen.length = 0;
  for (const target of ["/pay/x", "/static/a.css", "/about", "/sale/x"]) {
    await site.get(target, monitor);
    await send(site.url, target, { method: "POST", headers: monitor, json: { a: 1 } });
    await site.get(target, { "surgegate-bypass": "mistyped", ...withPass(pass) });
  }
  const forwarded = site.origin.seen.map(({ headers }) => "surgegate-bypass" in headers);
  expect(forwarded).toEqual(Array.from({ length: 12 }, () => false));
});

describe("a verified crawler", () => {
  it("reads pages with a pass that only the origin sees", async () => {
    const { status, headers } = await site.get("/sale/x", crawler);
    expect(status).toBe(200);
    expect(site.origin.seen.at(-1).headers["surgegate-pass"]).toBeDefined();
    expect([headers["surgegate-pass"], headers["set-cookie"]]).toEqual([undefined, undefined]);
    expect(headers["cache-control"]).toContain("private");
  });

  it.each([
    [{ botManagement: { verifiedBot: true } }, 200],
    [{ botManagement: { verifiedBot: true }, verifiedBotCategory: "AI Assistant" }, 429],
    [{ botManagement: { verifiedBot: false }, verifiedBotCategory: "" }, 429],
  ])("is told from other bots: %j gets %i", async (cf, status) => {
    expect(await statusOf("/sale/x", withCf(cf))).toBe(status);
  });

  it("waits like anyone to POST, before an opening, or where the room does not ask for it", async () => {
    const posted = await send(site.url, "/sale/x", { method: "POST", headers: crawler });
    expect(posted.status).toBe(429);
    expect(await statusOf("/early/x", crawler)).toBe(429);
    expect(await statusOf("/unlisted/x", crawler)).toBe(429);
    expect(await statusOf("/sale/x", { "user-agent": "Googlebot/2.1" })).toBe(429);
  });

  it("is not believed off Cloudflare, where any client can claim it", async () => {
    await site.redeploy({ SURGEGATE_PLATFORM: undefined });
    expect(await statusOf("/sale/x", crawler)).toBe(429);
    expect(await statusOf("/sale/x", office)).toBe(200);
  });
});
