import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { createClassifier } from "../../contracts/paths/classify.ts";
import {
  bytes,
  classifyOverHosts,
  hostHeaders,
  ORIGIN,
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
  it("agrees with the edge on any routes, hosts and targets", async () => {
    const target = fc.oneof({ arbitrary: targets, weight: 9 }, targets.map(tooLongToRead));
    const request = fc.tuple(target, hostHeaders);
    const requests = fc.array(request, { minLength: 40, maxLength: 40 });
    const property = fc.property(routeTables, requests, (routes, requests) => {
      const envoy = new MockEnvoy({ routes, edge });
      const classify = createClassifier(routes);
      for (const [target, headers] of requests) {
        const expected = classifyOverHosts(classify, target, headers);
        const isGated = expected.class !== "core" && expected.class !== "open";
        expect(observe(envoy, target, headers), target).toEqual(
          isGated ? expected : { class: "ungated" },
        );
      }
    });
    await fc.assert(property, { seed: 2, numRuns: 60, endOnFailure: true });
  });

  it("asks no less of a path that is too long to read than of its short form", async () => {
    const property = fc.property(routeTables, targets, (routes, target) => {
      const classify = createClassifier(routes);
      const short = classify("shop.example", `${target}%20x`);
      const long = classify("shop.example", tooLongToRead(target));
      if (short.class === "core" || short.class === "open" || long.class === "ambiguous") return;
      expect([short, { ...short, class: "browse" }]).toContainEqual(long);
    });
    await fc.assert(property, { seed: 4, numRuns: 400 });
  });

  it("does not let a header hide a host that is also the origin", () => {
    const routes = [{ host: ORIGIN, path: "/*", class: "browse", room: "sale" }];
    const headers = { host: ORIGIN, "x-forwarded-host": "other.example" };
    expect(new MockEnvoy({ routes, edge }).send("/", headers).status).toBe(403);
  });

  it("answers whatever bytes the headers hold", async () => {
    const routes = [{ host: "*.shop.example", path: "/*", class: "browse", room: "sale" }];
    const envoy = new MockEnvoy({ routes, edge });
    const host = fc.oneof(bytes(20), fc.constant("a.shop.example"));
    const headers = fc.record({
      host,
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
