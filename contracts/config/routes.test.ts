import { describe, expect, it } from "vitest";
import { vectorRoutes } from "../vectors/paths.ts";
import { findContradictions } from "./cross-section.ts";
import { routeSchema } from "./routes.ts";

const problemsOf = (...routes) =>
  findContradictions({ routes, rooms: { sale: {}, vip: {} } }).map(
    ({ path, message }) => `${path.join(".")}: ${message}`,
  );

const route =
  (kind, room?) =>
  (path, ...methods) => ({
    path,
    methods: methods.length > 0 ? methods : undefined,
    class: kind,
    room,
  });
const [core, open] = [route("core"), route("open")];
const [browse, checkout, vip] = [
  route("browse", "sale"),
  route("checkout", "sale"),
  route("browse", "vip"),
];

describe("one route", () => {
  it.each(["/*/buy", "/items/*/buy", "/items/*/", "/a/*/*", "/a/*/b/*"])("may be %s", (path) => {
    expect(routeSchema.safeParse(open(path)).success).toBe(true);
  });

  it.each([
    [open("/items/*.css"), /only as a whole segment/],
    [open("/items/**/buy"), /only as a whole segment/],
    [open(`/*/${"x".repeat(90)}`), /so long a path after an inner \*/],
    [{ ...open("/a"), methods: [] }, /at least one method/],
    [open("/a", "PSOT"), /GET.*POST/],
  ])("is refused as %j", (written, message) => {
    expect(routeSchema.safeParse(written).error.issues[0].message).toMatch(message);
  });

  it("takes methods in any letter case", () => {
    expect(routeSchema.parse(open("/a", "get", "Put")).methods).toEqual(["GET", "PUT"]);
  });
});

describe("routes together", () => {
  it.each([
    ["the shared vectors", vectorRoutes.filter(({ host }) => host === undefined)],
    ["a core POST inside a gated site", [core("/hooks/*", "POST"), browse("/*")]],
    ["a form's page and its POST", [browse("/buy", "GET"), checkout("/buy", "POST")]],
    ["open reads and gated writes", [open("/api/*", "GET"), browse("/api/*")]],
    ["a name before a *", [open("/items/new/buy"), checkout("/items/*/buy")]],
    ["a * before a prefix", [open("/items/*/photo"), browse("/items/*")]],
    ["POST kept in core", [core("/pay/*", "POST"), browse("/pay/*", "GET"), core("/pay/*")]],
    ["two rooms on nested paths", [vip("/sale/vip/*"), browse("/sale/*")]],
  ])("may be %s", (_name, routes) => {
    expect(problemsOf(...routes)).toEqual([]);
  });

  it.each([
    [[{ ...open("/a"), room: "sale" }], 'routes.0.room: open routes never wait; remove "room"'],
    [[browse("/sale/*"), open("/Sale/static/*")], "routes.1.path: never matches"],
    [[browse("/items/*/buy"), open("/items/1/buy")], "routes.1.path: never matches"],
    [[browse("/*/*"), open("/items/*/photo")], "routes.1.path: never matches"],
    [[browse("/a", "GET"), open("/a", "HEAD")], "routes.1.path: never matches"],
    [[open("/a", "GET"), open("/*", "PUT"), browse("/a", "PUT", "GET")], "routes.2.path: never"],
    [[browse("/buy", "GET"), core("/buy", "POST")], "routes.1.class: a POST may stand for any"],
    [[browse("/pay/*", "DELETE"), core("/pay/*")], "routes.1.class: a POST may stand for any"],
    [[open("/ping", "GET", "POST"), browse("/*")], "routes.0.methods: a POST may stand for any"],
    [[vip("/buy", "POST"), browse("/*")], "routes.0.methods: a POST may stand for any"],
  ])("are refused as %j", (routes, problem) => {
    expect(problemsOf(...routes)).toEqual([expect.stringContaining(problem)]);
  });
});
