import { afterAll, beforeAll, describe, expect, it } from "vitest";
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
  site = await startSite({ edge: { url: "https://shop.example" }, rooms: { sale: {} } }, { probe });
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
