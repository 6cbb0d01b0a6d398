import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { pathVectors, vectorRoutes } from "../vectors/paths.ts";
import { createClassifier } from "./classify.ts";

const classify = createClassifier(vectorRoutes);
const get = new Request("http://shop.example");

describe("classifying a request", () => {
  it.each(pathVectors)(
    "reads $method $target $headers",
    ({ method, target, headers, expected }) => {
      const request = { method, headers: new Headers(headers) };
      expect(classify(headers.host, target, request)).toEqual(expected);
    },
  );

  it.each([
    ["/pay/*", "core"],
    ["/PAY/*", "browse"],
    ["/pay/", "browse"],
    ["/pay/x/y/*", "browse"],
  ])("takes a path that is too long to read, under a core %s, for %s", (path, expected) => {
    const routes = [
      { path, class: "core" },
      { path: "/*", class: "browse", room: "sale" },
    ];
    const target = `/pay/x/${"%20".repeat(3000)}`;
    expect(createClassifier(routes)("shop.example", target, get).class).toBe(expected);
  });

  it("gates whatever a URL parser takes for a gated path", async () => {
    const pieces = ["/", "/", "\\", "..", ".", "%2e", "sale", "pay", "x", ";a", "#", "%2f"];
    const targets = fc.array(fc.constantFrom(...pieces)).map((parts) => `/${parts.join("")}`);
    const parsedPath = (target) => URL.parse(target, "http://shop.example")?.pathname ?? "";
    const gatedOnceParsed = targets.filter((target) => /^\/sale(\/|$)/.test(parsedPath(target)));
    const property = fc.property(gatedOnceParsed, (target) => {
      expect(["browse", "ambiguous"]).toContain(classify("shop.example", target, get).class);
    });
    await fc.assert(property, { seed: 1, numRuns: 500 });
  });
});
