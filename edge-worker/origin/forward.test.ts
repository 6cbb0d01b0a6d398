import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { send } from "../../test/support/http.ts";
import { startSite } from "../testing/site.ts";

/** Tells the origin the cache mode of each request, which only Cloudflare's cache could show. */
const probe = `
  const plainFetch = globalThis.fetch;
  globalThis.fetch = (input, init) => {
    const request = new Request(input, init);
    request.headers.set("cache-mode", request.cache ?? "default");
    return plainFetch(request);
  };`;

let site;
beforeAll(async () => {
  const edge = { url: "https://shop.example", corsOrigins: ["https://app.example"] };
  const routes = [
    { path: "/sale/pay", methods: ["POST"], class: "core" },
    { path: "/sale/*", class: "browse", room: "sale" },
    { path: "/items/*/buy", methods: ["POST"], class: "checkout", room: "paused" },
    { path: "/paused/*", class: "browse", room: "paused" },
  ];
  site = await startSite({ edge, routes, rooms: { sale: {}, paused: {} } }, { probe });
  await site.room("paused").command("pause");
});
afterAll(() => site.stop());

async function forwardedHeaders(target, headers?) {
  await site.get(target, { host: "shop.example", ...headers });
  return site.origin.seen.at(-1).headers;
}

describe("a request that the Worker forwards", () => {
  it("skips Cloudflare's cache when it is gated, without asking the backend for a fresh copy", async () => {
    const headers = await forwardedHeaders("/sale/manual.pdf");
    expect(headers["cache-mode"]).toBe("no-store");
    expect([headers["cache-control"], headers.pragma]).not.toContain("no-cache");
  });

  it("may use Cloudflare's cache when it is not gated", async () => {
    const headers = await forwardedHeaders("/logo.png");
    expect([headers["cache-mode"], headers["cache-control"]]).toEqual(["default", undefined]);
  });

  it("skips that cache on any host but the main one, since all hosts share the origin's URLs", async () => {
    const headers = await forwardedHeaders("/logo.png", { host: "checkout.shop.example" });
    expect(headers["cache-mode"]).toBe("no-store");
  });
});

describe("a preflight to a route with methods", () => {
  const preflight = (target, origin, method) =>
    send(site.url, target, {
      method: "OPTIONS",
      headers: {
        origin,
        "access-control-request-method": method,
        "access-control-request-headers": "surgegate-pass",
      },
    });

  it("is answered by the Worker when it asks about a gated method", async () => {
    const gated = await preflight("/items/1/buy", "https://app.example", "POST");
    expect(gated.headers["access-control-allow-headers"]).toBe("surgegate-pass");
    const ungated = await preflight("/items/1/buy", "https://app.example", "PUT");
    expect(ungated.body).toContain("The shop");
  });

  it("reaches the backend without a pass on a core route", async () => {
    await preflight("/sale/pay", "https://wallet.example", "POST");
    const { target, headers } = site.origin.seen.at(-1);
    expect([target, headers["surgegate-pass"]]).toEqual(["/sale/pay", undefined]);
  });
});

describe("behind a proxy that ends TLS", () => {
  const proxied = { host: "shop.example", "x-forwarded-proto": "https" };

  it("the pass cookie is only ever Secure", async () => {
    const { headers } = await site.get("/sale/item", proxied);
    expect(headers["set-cookie"]).toEqual([expect.stringContaining("; Secure;")]);
  });

  it("the URLs that the Worker gives out are https", async () => {
    const { body } = await site.get("/paused/item", proxied);
    expect(body.join).toBe("https://shop.example/.surgegate/rooms/paused/tickets");
    const headers = { ...proxied, cookie: "surgegate_cookies=1" };
    const joined = await site.room("paused").post("tickets?return=/paused/item", headers);
    expect(joined.headers.location).toBe("https://shop.example/paused/item");
  });

  it.each([
    ["https://shop.example", true],
    ["http://shop.example", false],
  ])("a form from %s without Sec-Fetch-Site is kept: %s", async (origin, isKept) => {
    const form = { accept: "text/html", "content-type": "text/plain", "content-length": "0" };
    const headers = { ...proxied, ...form, origin };
    const { body } = await send(site.url, "/paused/order", { method: "POST", headers });
    expect(body.includes('name="surgegate_form"')).toBe(isKept);
  });
});
