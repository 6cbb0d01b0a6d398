import { once } from "node:events";
import { request } from "node:http";
import { connect } from "node:http2";
import { json } from "node:stream/consumers";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { ECHO_PATH } from "../../contracts/messages/forwarding.ts";
import { saleConfig } from "../testing/config.ts";
import { layouts, managerOf, pastePieces } from "../testing/edits.ts";
import { withPass } from "../testing/passes.ts";
import { startSite } from "../testing/site.ts";

const ORIGIN = "envoy.shop.example";
// All of 127.0.0.0/8 is loopback on Linux, so a test can choose the address that Envoy sees.
const [PROXY, UNTRUSTED_PEER] = ["127.0.0.1", "127.0.0.9"];
const VISITOR = "203.0.113.7";
const CLOUDFLARE = "172.70.1.1";

const config = {
  edge: { url: "https://www.shop.example", origin: `https://${ORIGIN}`, hosts: ["*.shop.test"] },
  routes: [...saleConfig.routes, { path: "/cart/*", host: "checkout.shop.example", class: "core" }],
  rooms: { sale: {}, vip: { cookieDomain: "club.example" } },
  filter: { trustedProxies: ["cloudflare", PROXY, "10.0.0.0/8", "2001:db8:a::/47"] },
};
const handle = (incoming, response) => response.end(JSON.stringify(incoming.headers));

/** The pieces in a connection manager with other settings for X-Forwarded-For. */
const piecesWith = (settings) => (bootstrap, context) => {
  pastePieces(bootstrap, context);
  Object.assign(managerOf(bootstrap), { skip_xff_append: false }, settings);
};

describe.each([
  layouts[0],
  {
    layout: "the pieces, with Envoy's defaults",
    edit: piecesWith({ use_remote_address: false, xff_num_trusted_hops: 0 }),
  },
  { layout: "the pieces, as a gateway with one trusted hop has them", edit: piecesWith({}) },
])("behind $layout, the backend", ({ edit }) => {
  let site;
  beforeAll(async () => {
    site = await startSite(config, { handle, edit, workers: 1 });
  });
  afterAll(() => site.stop());

  async function seen(headers, { path = "/pay/1", localAddress = PROXY } = {}) {
    const outgoing = request(site.envoy.url + path, { headers, localAddress });
    return json((await once(outgoing.end(), "response"))[0]);
  }

  it.each(["/pay/1", "/pay/a%2Fb", "/sale/item", "/sale/checkout", "/about"])(
    "gets the visitor's host, scheme and address at %s",
    async (path) => {
      const told = {
        "x-forwarded-host": "www.shop.example",
        "x-forwarded-proto": "https",
        "x-forwarded-for": VISITOR,
      };
      const headers = await seen({ host: ORIGIN, ...told, ...withPass() }, { path });
      expect(headers).toMatchObject({ host: "www.shop.example", ...told });
    },
  );

  it.each([
    "checkout.shop.example",
    "WWW.shop.example.:8443",
    "a.b.shop.test",
    "club.example",
    "my.club.example",
  ])("gets the host %s, which the config names", async (host) => {
    const headers = await seen({ host: `${ORIGIN}:443`, "x-forwarded-host": host });
    expect(headers).toMatchObject({ host, "x-forwarded-host": host });
  });

  it.each([
    [ORIGIN, "other.example"],
    [ORIGIN, "www.shop.example.other.example"],
    [ORIGIN, "othershop.test"],
    [ORIGIN, "other.example/.shop.test"],
    [ORIGIN, "www.shop.example:1@other.example"],
    [ORIGIN, "other.example, www.shop.example"],
    [ORIGIN, ["www.shop.example", "other.example"]],
    ["www.shop.example", "checkout.shop.example"],
    ["www.shop.example", "other.example"],
  ])("keeps the host %s when X-Forwarded-Host says %s", async (host, claimed) => {
    const headers = await seen({ host, "x-forwarded-host": claimed });
    expect(headers).toMatchObject({ host, "x-forwarded-host": host });
  });

  it.each([
    ["a proxy", `192.0.2.66, ${VISITOR}`, VISITOR],
    ["two proxies", `192.0.2.66,${VISITOR},10.1.2.3`, VISITOR],
    ["Cloudflare", `192.0.2.66, ${VISITOR}, ${CLOUDFLARE}`, VISITOR],
    ["Cloudflare over IPv6", "192.0.2.66, 2001:DB8::7, 2606:4700::1", "2001:db8::7"],
    [
      "another zone's Worker",
      `192.0.2.66, 2a06:98c0:3600::103, ${CLOUDFLARE}`,
      "2a06:98c0:3600::103",
    ],
    ["the end of a range", `${VISITOR}, 2001:db8:b:ffff::1`, VISITOR],
    ["just past a range", `${VISITOR}, 2001:db8:c::1`, "2001:db8:c::1"],
    ["a proxy that adds ports", `192.0.2.66, ${VISITOR}:51234`, VISITOR],
    ["a proxy with both IP versions", `192.0.2.66, ::ffff:${VISITOR}`, VISITOR],
    ["a proxy that was sent nonsense", "<script>, 10.1.2.3", "10.1.2.3"],
    ["a proxy that names nobody", "192.0.2.66, unknown", PROXY],
  ])("gets only the visitor's address after %s", async (_case, list, address) => {
    expect((await seen({ "x-forwarded-for": list }))["x-forwarded-for"]).toBe(address);
  });

  it("gets nothing that a direct visitor claims", async () => {
    const claims = {
      "x-forwarded-for": VISITOR,
      "x-forwarded-proto": "https",
      "x-forwarded-port": "444",
      "x-forwarded-ssl": "on",
      forwarded: `for=${VISITOR};host=other.example`,
    };
    const headers = await seen(
      { ...claims, "cf-connecting-ip": VISITOR },
      { localAddress: UNTRUSTED_PEER },
    );
    expect(Object.keys(claims).map((name) => headers[name])).toEqual([
      UNTRUSTED_PEER,
      "http",
      undefined,
      undefined,
      undefined,
    ]);
    expect(headers["x-envoy-external-address"]).toBe(UNTRUSTED_PEER);
  });
});

describe.each(layouts)("$layout", ({ edit }) => {
  let site;
  beforeAll(async () => {
    const routes = [{ path: "/*", class: "browse", room: "sale" }];
    const limits = { perPass: { perSecond: 0.001, burst: 1 } };
    site = await startSite({ ...config, routes, limits }, { handle, edit, workers: 1 });
  });
  afterAll(() => site.stop());

  const fromWorker = { host: ORIGIN, "x-forwarded-host": "www.shop.example" };

  it("answers the echo itself, though every path is gated", async () => {
    const { body } = await site.get(ECHO_PATH, { ...fromWorker, "x-forwarded-for": VISITOR });
    expect(JSON.parse(body)).toEqual({
      host: "www.shop.example",
      scheme: "http",
      address: VISITOR,
    });
  });

  it("gives a shed gRPC call status 8, and one without a pass status 7", async () => {
    const session = connect(site.envoy.url);
    async function grpcStatus(headers) {
      const call = {
        ":method": "POST",
        ":path": "/shop.Cart/Add",
        "content-type": "application/grpc",
      };
      const stream = session.request({ ...call, te: "trailers", ...headers });
      const [answer] = await once(stream.end(Buffer.alloc(5)).resume(), "response");
      return answer["grpc-status"];
    }
    const pass = withPass();
    await site.get("/", pass);
    expect([await grpcStatus(pass), await grpcStatus({})]).toEqual(["8", "7"]);
    session.destroy();
  });

  it("restores the host while the filter is switched off", async () => {
    await site.admin("/runtime_modify?surgegate.enabled=0", "POST");
    await expect.poll(async () => (await site.get("/", fromWorker)).status).toBe(200);
    expect(JSON.parse((await site.get("/", fromWorker)).body).host).toBe("www.shop.example");
  });
});
