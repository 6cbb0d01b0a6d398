import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { createClassifier } from "../../contracts/paths/classify.ts";
import { isGated } from "../../contracts/paths/pattern.ts";
import { sum } from "../testing/config.ts";
import {
  bytes,
  classifyOverHosts,
  ORIGIN,
  plainTargets,
  requestsFor,
  routeTables,
  targets,
} from "../testing/inputs.ts";
import { MockEnvoy } from "../testing/mock-envoy.ts";
import { mintPass, withPass } from "../testing/passes.ts";

const edge = { origin: `https://${ORIGIN}` };

const tooLongToRead = (target) => `${target}%20${"x".repeat(8200)}`;

/** Only a checkout route takes a pass that has just expired, which tells the two classes apart. */
function observe(envoy, target, headers) {
  const { code } = envoy.send(target, headers);
  if (code !== "pass_required") return { class: code === undefined ? "ungated" : "ambiguous" };
  const opens = (claims) =>
    envoy.send(target, { ...headers, ...withPass(mintPass(claims)) }).status === 200;
  const room = ["sale", "vip"].find((room) => opens({ room }));
  return {
    class: opens({ room, exp: envoy.wallClockMs / 1000 - 1 }) ? "checkout" : "browse",
    room,
  };
}

describe("classifying a request", () => {
  it("agrees with the edge on any routes, hosts, methods and targets", async () => {
    const target = fc.oneof(
      { arbitrary: targets, weight: 6 },
      { arbitrary: plainTargets, weight: 3 },
      targets.map(tooLongToRead),
    );
    const requests = fc.array(requestsFor(target), { minLength: 40, maxLength: 40 });
    const property = fc.property(routeTables, requests, (routes, requests) => {
      const envoy = new MockEnvoy({ routes, edge });
      const classify = createClassifier(routes);
      for (const request of requests) {
        const expected = classifyOverHosts(classify, request);
        const headers = { ...request.headers, ":method": request.method };
        expect(observe(envoy, request.target, headers), JSON.stringify(request)).toEqual(
          isGated(expected) ? expected : { class: "ungated" },
        );
      }
    });
    await fc.assert(property, { seed: 2, numRuns: 60, endOnFailure: true });
  });

  it("asks no less of a path that is too long to read than of its short form", async () => {
    const methods = fc.constantFrom("GET", "POST", "DELETE");
    const property = fc.property(routeTables, targets, methods, (routes, target, method) => {
      const classify = createClassifier(routes);
      const request = { method, headers: new Headers() };
      const short = classify("shop.example", `${target}%20x`, request);
      const long = classify("shop.example", tooLongToRead(target), request);
      if (!isGated(short) || long.class === "ambiguous") return;
      expect([short, { ...short, class: "browse" }]).toContainEqual(long);
    });
    await fc.assert(property, { seed: 4, numRuns: 400 });
  });

  it("neither times nor counts an open request, and does both for an unmatched one", () => {
    const envoy = new MockEnvoy({ routes: [{ path: "/static/*", class: "open" }] });
    for (const target of ["/static/a.css", "/static/a%20b.css", "/about"]) envoy.send(target);
    const { forwarded, latency } = envoy.totals();
    expect([forwarded.core, sum(latency)]).toEqual([1, 1]);
  });

  it("does not let a header hide a host that is also the origin", () => {
    const routes = [{ host: ORIGIN, path: "/*", class: "browse", room: "sale" }];
    const headers = { host: ORIGIN, "x-forwarded-host": "other.example" };
    expect(new MockEnvoy({ routes, edge }).send("/", headers).status).toBe(403);
  });

  it("answers whatever bytes the headers hold", async () => {
    const routes = [
      { host: "*.shop.example", path: "/*", methods: ["PUT"], class: "browse", room: "sale" },
    ];
    const envoy = new MockEnvoy({ routes, edge });
    const host = fc.oneof(bytes(20), fc.constant("a.shop.example"));
    const headers = fc.record({
      host,
      ":method": fc.oneof(bytes(8), fc.constant("POST")),
      "x-http-method": bytes(8),
      cookie: bytes(),
      "surgegate-pass": bytes(),
      "x-forwarded-host": bytes(30),
    });
    const property = fc.property(bytes(40), headers, (target, headers) => {
      expect([200, 403]).toContain(envoy.send(target, headers).status);
    });
    await fc.assert(property, { seed: 3, numRuns: 3000 });
  });

  it("spends a bounded effort and memory on costly paths, and refuses no payment for them", () => {
    const envoy = new MockEnvoy();
    const costly = `/about/%2e%2e/;a//%20${"/a".repeat(4000)}`;
    const codes = Array.from({ length: 60 }, () => envoy.send(costly).code);
    expect([codes[0], codes.at(-1)]).toEqual([undefined, "pass_required"]);
    expect(envoy.vms[0].memory.length).toBeLessThan(40e6);

    const returnUrl = encodeURIComponent(`https://shop.example/a%20b?state=${"x".repeat(3000)}`);
    expect(envoy.send(`/pay/return/${returnUrl};jsessionid=1`).status).toBe(200);
    expect(envoy.send(`/sale/search/${returnUrl}`, withPass()).status).toBe(200);
    envoy.advance(1000);
    expect(envoy.send(costly).status).toBe(200);
  });
});
