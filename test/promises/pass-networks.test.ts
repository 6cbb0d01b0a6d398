import { decodeJwt } from "jose";
import { afterAll, beforeAll, expect, it, vi } from "vitest";
import { mintPass } from "../../envoy-filter/testing/passes.ts";
import { startBackend } from "../support/backend.ts";
import { secrets } from "../support/fixtures.ts";
import { send } from "../support/http.ts";
import { startTestStack } from "../support/stack.ts";

let backend, stack;

beforeAll(async () => {
  backend = await startBackend();
  const routes = ["open", "closed"].map((room) => ({ path: `/${room}/*`, class: "browse", room }));
  const room = { admitPerSecond: { fixed: 100 } };
  const limits = { perPass: { perSecond: 1000, burst: 1000 } };
  vi.stubEnv("SURGEGATE_PASS_KEYS", secrets.SURGEGATE_PASS_KEYS);
  const rooms = { open: room, closed: room };
  stack = await startTestStack({ backend: backend.url, routes, limits, rooms });
  await stack.admitter.post("/v1/rooms/closed/pause");
});
afterAll(async () => {
  await stack.stop();
  backend.stop();
});

const from = (address) => ({ "cf-connecting-ip": address });
const networkAt = (index) => `198.${18 + (index >> 8)}.${index & 255}.7`;
const atEdge = (room, address, pass?) =>
  send(stack.urls.edge, `/${room}/item`, {
    headers: { ...from(address), ...(pass && { "surgegate-pass": pass }) },
  });
const opens = async (address, pass) => (await atEdge("closed", address, pass)).status === 200;
// The local Envoy believes X-Forwarded-For from loopback only together with the visitor's host.
const atEnvoy = (room, address, pass, more = {}) =>
  send(stack.urls.envoy, `/${room}/item`, {
    headers: {
      "x-forwarded-host": "127.0.0.1",
      "x-forwarded-for": address,
      "surgegate-pass": pass,
      ...more,
    },
  });
const walkIn = async (address) => (await atEdge("open", address)).headers["surgegate-pass"];

/** A pass of the paused room, whose refused holders cannot walk in, signed for this address. */
async function passFor(address, changes = {}) {
  return mintPass({ room: "closed", net: decodeJwt(await walkIn(address)).net, ...changes });
}

it("lets in 8 of 300 networks on one pass, and then nobody", async () => {
  const pass = await passFor(networkAt(0));
  const gotIn = [];
  for (let index = 0; index < 300; index++) {
    if (await opens(networkAt(index), pass)) gotIn.push(index);
  }
  expect(gotIn).toEqual([0, 1, 2, 3, 4, 5, 6, 7]);
  expect(await opens(networkAt(0), pass)).toBe(false);
});

it("counts an IPv4 /24 and an IPv6 /48 once, and loopback not at all", async () => {
  const pass = await passFor("203.0.113.1");
  for (let index = 1; index <= 10; index++) {
    const same = [`203.0.113.${index}`, `::ffff:203.0.113.${index}`, `2001:db8:1:${index}::1`];
    for (const address of [...same, `127.0.${index}.1`]) {
      expect(await opens(address, pass), address).toBe(true);
    }
  }
  for (let index = 2; index <= 7; index++) {
    expect(await opens(`2001:db8:${index}::1`, pass)).toBe(true);
  }
  expect(await opens("2001:db8:8::1", pass)).toBe(false);
});

it("keeps counting through renewals, also for a pass from 0.1.0, which names no network", async () => {
  const old = mintPass({ room: "closed", nowMs: Date.now() - 200_000 });
  for (let index = 0; index < 8; index++) {
    const renewed = (await atEdge("closed", networkAt(index), old)).headers["surgegate-pass"];
    expect(decodeJwt(renewed).net).toBeTypeOf("number");
    expect(await opens(networkAt(index), renewed)).toBe(true);
  }
  expect(await opens(networkAt(8), old)).toBe(false);
});

it("gives the pass of a shared ticket to 8 networks at most", async () => {
  const call = (name, headers) =>
    send(stack.urls.edge, `/.surgegate/rooms/open/${name}`, { method: "POST", headers });
  const { ticket } = (await call("tickets", from(networkAt(0)))).body;
  const redeem = async (index) =>
    (await call("pass", { ...from(networkAt(index)), "surgegate-ticket": ticket })).body.pass;
  await expect.poll(() => redeem(0)).toBeTypeOf("string");
  const passes = await Promise.all(Array.from({ length: 30 }, (_, index) => redeem(index + 1)));
  expect(passes.filter(Boolean)).toHaveLength(7);
});

it.each([
  ["203.0.113.9", "203.0.113.200", "203.0.114.9"],
  ["2001:db8:ffff::1", "2001:db8:ffff:9::2", "2001:db8:fffe::1"],
])("Envoy alone takes a pass of %s only from its network", async (address, near, far) => {
  const pass = await walkIn(address);
  expect((await atEnvoy("open", near, pass)).status).toBe(200);
  expect((await atEnvoy("open", "127.0.0.1", pass)).status).toBe(200);
  const forgeries = ["", "x".repeat(43), "only 0"].map((it) => ({ "surgegate-network": it }));
  for (const more of [{}, from(address), ...forgeries]) {
    const { status, body } = await atEnvoy("open", far, pass, more);
    expect([status, body.code]).toEqual([403, "pass_required"]);
  }
  expect((await atEnvoy("open", far, pass, { accept: "text/html" })).body).toContain("<h1>");
});

it("keeps the Worker's proof from the backend", async () => {
  const pass = await passFor("203.0.113.9");
  expect(await opens("192.0.2.1", pass)).toBe(true);
  expect(backend.seen.at(-1).headers).not.toHaveProperty("surgegate-network");
});
