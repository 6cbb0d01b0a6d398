import { createHash, randomBytes } from "node:crypto";
import { once } from "node:events";
import { request } from "node:http";
import { gzipSync } from "node:zlib";
import { decodeJwt } from "jose";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { passVectors } from "../../contracts/vectors/passes.ts";
import { pathVectors, vectorRoutes } from "../../contracts/vectors/paths.ts";
import { send } from "../../test/support/http.ts";
import { startSite, withPass, withTicket } from "../testing/site.ts";

const handlers = {
  echo: (request, response) => request.pipe(response),
  cacheable(_, response) {
    response.setHeader("cache-control", 'public, max-age=60, s-maxage=600, private="a, b"');
    response.setHeader("cdn-cache-control", "max-age=600");
    response.setHeader("set-cookie", ["cart=1; Expires=Fri, 01 Jan 2100 00:00:00 GMT", "user=2"]);
    response.setHeader("link", ["</a>", "</b>"]).end();
  },
  moved: (_, response) => response.writeHead(302, { location: "/elsewhere" }).end(),
  zipped: (_, response) =>
    response.writeHead(200, { "content-encoding": "gzip" }).end(gzipSync("hi")),
  broken: (request) => request.socket.destroy(),
};

const vectors = () => passVectors(Math.floor(Date.now() / 1000));
const goodPass = () => vectors()[0].token;
const fast = { admitPerSecond: { fixed: 1000 } };

let site;
beforeAll(async () => {
  const rooms = {
    sale: {},
    vip: {},
    calm: { ...fast, cookie: "paypay_admission_jwt" },
    live: fast,
  };
  const ownRoutes = ["calm", "live"].map((room) => ({
    path: `/${room}/*`,
    class: "browse",
    room,
  }));
  const routes = [...vectorRoutes, ...ownRoutes, { path: "/limited/*", class: "browse" }];
  site = await startSite({ routes, rooms }, { handlers });
  await site.room("sale").setRate(0);
  await site.room("vip").setRate(0);
});
afterAll(() => site.stop());

describe("the shared vectors", () => {
  it.each(pathVectors)("$method $target $headers is $expected.class", async (vector) => {
    const { method, target, headers, expected } = vector;
    const { status, body } = await send(site.url, target, { method, headers });
    const verdicts = { core: [200], open: [200], other: [200], ambiguous: [400] };
    const [wanted, room] = verdicts[expected.class] ?? [429, expected.room];
    expect([status, body.room]).toEqual([wanted, method === "HEAD" ? undefined : room]);
  });

  it.each(vectors())("$name opens $opens", async ({ name, opens }) => {
    const { token } = vectors().find((vector) => vector.name === name);
    const wanted = { all: [200, 200], checkout: [429, 200], none: [429, 429] }[opens];
    for (const headers of [withPass(token), { cookie: `a=b; surgegate_pass_sale=${token}` }]) {
      const answers = [
        await site.get("/sale/x", headers),
        await site.get("/sale/checkout", headers),
      ];
      expect(answers.map(({ status }) => status)).toEqual(wanted);
    }
  });

  it("judges each by its own bytes when all arrive at once", async () => {
    // These tokens are new to the isolate, so none is answered from its cache.
    const all = passVectors(Math.floor(Date.now() / 1000) - 100);
    const answers = await Promise.all(all.map(({ token }) => site.get("/sale/x", withPass(token))));
    expect(answers.map(({ status }) => status)).toEqual(
      all.map(({ opens }) => (opens === "all" ? 200 : 429)),
    );
  });

  it("takes none of them for a ticket of another room, nor a ticket for a pass", async () => {
    for (const { token } of vectors()) {
      expect((await site.room("vip").status(token)).code).toBe("no_ticket");
    }
    const { ticket } = await site.room("sale").join();
    expect((await site.get("/sale/x", withPass(ticket))).status).toBe(429);
    expect((await site.room("vip").status(ticket)).code).toBe("no_ticket");
  });
});

describe("a visitor without a pass", () => {
  it("gets problem JSON that says where to join", async () => {
    const { status, headers, body } = await site.get("/sale/x");
    expect(status).toBe(429);
    expect(headers).toMatchObject({ "cache-control": "no-store", "retry-after": "1" });
    expect(body).toMatchObject({
      state: "waiting",
      join: `${site.url}/.surgegate/rooms/sale/tickets`,
    });
  });

  it("gets the page only for a GET that accepts HTML", async () => {
    const typeFor = async (method) =>
      (await send(site.url, "/sale/x", { method, headers: { accept: "text/html" } })).headers[
        "content-type"
      ];
    expect(await typeFor("GET")).toContain("text/html");
    expect(await typeFor("POST")).toBe("application/problem+json");
  });

  it("walks into a calm room, and the origin and the visitor both get the pass", async () => {
    const { status, headers } = await site.get("/calm/x", { "x-forwarded-host": "forged.example" });
    const pass = headers["surgegate-pass"];
    const { aud, iat, exp } = decodeJwt(pass);
    expect([status, aud, exp - iat]).toEqual([200, "pass:calm", 900]);
    const cookie = `^paypay_admission_jwt=${pass}; Path=/; Max-Age=9\\d\\d; HttpOnly`;
    expect(headers["set-cookie"]).toEqual([
      expect.stringMatching(`${cookie}; SameSite=None; Secure; Partitioned$`),
      expect.stringMatching(`${cookie}; SameSite=Lax$`),
    ]);
    expect(site.origin.seen.at(-1).headers).toMatchObject({
      "surgegate-pass": pass,
      "x-forwarded-host": new URL(site.url).host,
    });
  });

  it("passes a route that has no room", async () => {
    const { status, headers } = await site.get("/limited/x");
    expect([status, headers["cache-control"]]).toEqual([200, undefined]);
  });
});

describe("what passes through", () => {
  it("finds the good pass behind a bad header and a stale cookie", async () => {
    const cookie = `surgegate_pass_sale=stale; cart=7; surgegate_pass_sale=${goodPass()}`;
    await site.get("/sale/x?q=a%20b&q=%2F", { cookie, ...withPass("bad"), "x-tag": ["a", "b"] });
    expect(site.origin.seen.at(-1)).toMatchObject({
      target: "/sale/x?q=a%20b&q=%2F",
      headers: { cookie, "x-tag": "a, b" },
    });
  });

  it("is never cacheable by a shared cache, and keeps the backend's cookies", async () => {
    const { headers } = await site.get("/calm/cacheable");
    expect(headers).toMatchObject({ "cache-control": "private, max-age=60", link: "</a>, </b>" });
    expect(headers["cdn-cache-control"]).toBeUndefined();
    expect(headers["set-cookie"]).toEqual([
      "cart=1; Expires=Fri, 01 Jan 2100 00:00:00 GMT",
      "user=2",
      expect.stringContaining("paypay_admission_jwt="),
      expect.stringContaining("paypay_admission_jwt="),
    ]);
    const ofHolder = await site.get("/sale/cacheable", withPass(goodPass()));
    expect(ofHolder.headers["cache-control"]).toBe("private, max-age=60");
    expect((await site.get("/about/cacheable")).headers["cache-control"]).toContain("public");
  });

  it("keeps redirects, compression and large bodies", async () => {
    const headers = withPass(goodPass());
    expect(await site.get("/sale/moved", headers)).toMatchObject({
      status: 302,
      headers: { location: "/elsewhere" },
    });
    expect(await (await fetch(`${site.url}/sale/zipped`, { headers })).text()).toBe("hi");
    const body = randomBytes(2 ** 20);
    const echoed = await fetch(`${site.url}/calm/echo`, { method: "PUT", body });
    expect(body.equals(await echoed.bytes())).toBe(true);
  });

  it("keeps a HEAD, and the body of a GET", async () => {
    const headers = { ...withPass(goodPass()), "content-length": "3" };
    expect(
      (await send(site.url, "/sale/x", { method: "HEAD", headers: withPass(goodPass()) })).status,
    ).toBe(200);
    expect((await send(site.url, "/sale/echo", { headers, json: [1] })).body).toBe("[1]");
  });

  it("streams in both directions", async () => {
    const outgoing = request(`${site.url}/sale/echo`, {
      method: "POST",
      headers: withPass(goodPass()),
    });
    outgoing.write("first");
    const [response] = await once(outgoing, "response");
    expect(String(await once(response, "data"))).toBe("first");
    outgoing.end("second");
    expect(String(await once(response, "data"))).toBe("second");
  });

  it("upgrades to the backend's WebSocket", async () => {
    site.origin.server.once("upgrade", ({ headers }, socket) => {
      const key = `${headers["sec-websocket-key"]}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`;
      const accept = createHash("sha1").update(key).digest("base64");
      const head = `Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: ${accept}`;
      socket.write(`HTTP/1.1 101 Switching Protocols\r\n${head}\r\n\r\n`);
      socket.once("data", () => socket.end(Buffer.from("\x81\x05heard", "latin1")));
    });
    const socket = new WebSocket(`${site.url}/calm/chat`);
    await once(socket, "open");
    socket.send("hello");
    expect((await once(socket, "message"))[0].data).toBe("heard");
  });

  it("is a 502 when the origin fails", async () => {
    expect((await site.get("/pay/broken")).body).toMatchObject({
      status: 502,
      code: "origin_unreachable",
    });
  });
});

it("follows the admitter's mode, and lets those who wait in", async () => {
  const room = site.room("live");
  await room.setRate(0);
  const { ticket } = await room.join();

  await room.setRate(0, { mode: "shadow" });
  await expect.poll(room.enter).toBeDefined();
  expect((await room.report()).shadowQueued).toBeGreaterThan(0);
  expect((await room.status(ticket)).state).toBe("called");

  await room.setRate(0, { mode: "off" });
  const { status, headers } = await site.get("/live/x");
  expect([status, headers["surgegate-pass"]]).toEqual([200, undefined]);

  await room.setRate(0);
  expect((await site.get("/live/x", withTicket(ticket))).body.position).toBe(1);
});

it.each(["shadow", "off"])("lets nobody past a new isolate that was rendered %s", async (mode) => {
  // Such an isolate lets a visitor in if the room takes half a second, as it can on a busy machine.
  const probe = "SHADOW_TIMEOUT_MS = 60_000;";
  await using rolledOut = await startSite({ mode, rooms: { sale: {} } }, { probe });
  const room = rolledOut.room("sale");
  await room.setRate(0, { mode: "enforce" });
  await rolledOut.redeploy();
  expect((await rolledOut.get("/sale/x")).status).toBe(429);
  expect(rolledOut.origin.seen).toEqual([]);
});
