// Generators for the property tests. A character is a byte, as on the wire.
import * as fc from "fast-check";
import { OVERRIDE_HEADERS } from "../../contracts/paths/methods.ts";
import { isGated } from "../../contracts/paths/pattern.ts";

export const joined = (pieces, maxLength = 12) =>
  fc.array(fc.constantFrom(...pieces), { maxLength, size: "max" }).map((parts) => parts.join(""));

export const bytes = (maxLength = 200) =>
  fc.uint8Array({ maxLength, size: "max" }).map((array) => Buffer.from(array).toString("latin1"));

/** The text with up to two places overwritten, cut out or added to. */
export function damaged(texts, pieces) {
  const edit = fc.tuple(fc.nat(), fc.nat(2), joined(pieces, 1));
  const apply = (text, [place, cut, added]) => {
    const at = place % (text.length + 1);
    return text.slice(0, at) + added + text.slice(at + cut);
  };
  return fc
    .tuple(texts, fc.array(edit, { maxLength: 2 }))
    .map(([text, edits]) => edits.reduce(apply, text));
}

const words = [
  "sale",
  "pay",
  "vip",
  "assets",
  "checkout",
  "Sale",
  "PAY",
  "x",
  "a.b",
  "%E3%82%BB",
  "%e3%82%bb",
];
const tricks = String.raw`/ / .. . \ ;v=1 ? %2e %2E %2f %5c %25 %252e %20 %09 %00 %3f %23 %3b %73ale %53 % %zz ~`;
const segment = fc.oneof(
  { arbitrary: fc.constantFrom(...words), weight: 3 },
  fc.constantFrom("", ".", "..", "..."),
  joined([...words, ...tricks.split(" ")], 3),
);

/** Request targets that Envoy accepts, most of them near a route. */
export const targets = fc
  .array(segment, { minLength: 1, maxLength: 4 })
  .map((parts) => `/${parts.join("/")}`);

/** Targets with one reading, of which many match a route exactly. */
export const plainTargets = fc
  .array(fc.constantFrom("sale", "pay", "checkout", "x", "a.b", "PAY"), {
    minLength: 1,
    maxLength: 3,
  })
  .chain((parts) => fc.constantFrom(`/${parts.join("/")}`, `/${parts.join("/")}/`));

const paths = [
  "/*",
  "/",
  "/pay/*",
  "/pay",
  "/Pay/",
  "/pay/checkout/",
  "/sale/*",
  "/SALE/x",
  "/sale/checkout",
  "/sale/assets/*",
  "/vip/*",
  "/セ/*",
  "/*/checkout",
  "/*/x/*",
  "/sale/*/",
  "/pay/*/*",
  "/sale/*/a.b",
];
const classes = [
  { class: "open" },
  { class: "core" },
  { class: "core" },
  { class: "browse", room: "sale" },
  { class: "checkout", room: "sale" },
  { class: "browse", room: "vip" },
];
const routeHost = fc.constantFrom(
  undefined,
  undefined,
  undefined,
  "shop.example",
  "*.shop.example",
);

const routeMethods = fc.oneof(
  fc.constant(undefined),
  fc.constantFrom(["GET"], ["POST"], ["HEAD"], ["DELETE"], ["GET", "POST"], ["PUT", "DELETE"]),
);

export const routeTables = fc.array(
  fc
    .tuple(fc.constantFrom(...paths), routeHost, routeMethods, fc.constantFrom(...classes))
    .map(([path, host, methods, kind]) => ({ path, host, methods, ...kind })),
  { minLength: 3, maxLength: 8 },
);

export const ORIGIN = "envoy.shop.example";
const hosts = ["shop.example", "SHOP.example.:443", "a.shop.example", "other.example"];

const hostHeaders = fc.record(
  {
    host: fc.constantFrom(...hosts, ORIGIN, `${ORIGIN}:8443`),
    "x-forwarded-host": fc.constantFrom(
      ...hosts,
      "other.example, shop.example",
      "shop.example,a.shop.example",
    ),
  },
  { requiredKeys: ["host"], noNullPrototype: true },
);

const mostlyNot = (arbitrary, absent) =>
  fc.oneof({ arbitrary: fc.constant(absent), weight: 4 }, arbitrary);

const overrideHeaders = fc
  .tuple(fc.constantFrom(...OVERRIDE_HEADERS), fc.constantFrom("GET", "delete", "POST", "a, b", ""))
  .map(([name, value]) => ({ [name]: value }));

const queries = fc
  .tuple(
    joined(["a=b&", "a=b;", "+", "%20", "x"], 2),
    fc.constantFrom("_method", ".METHOD", "%5fmethod", "_m%65thod", "_metho", "_methods"),
    fc.constantFrom("=GET", "=delete", "=%50UT", "=POST", "[]=GET", "=", "", "=GET&b"),
  )
  .map((parts) => `?${parts.join("")}`);

const methods = fc.constantFrom("GET", "GET", "POST", "POST", "HEAD", "PUT", "DELETE", "PROPFIND");

export const requestsFor = (anyTarget) =>
  fc
    .tuple(methods, anyTarget, mostlyNot(queries, ""), hostHeaders, mostlyNot(overrideHeaders, {}))
    .map(([method, path, query, host, override]) => ({
      method,
      target: path + query,
      headers: { ...host, ...override },
    }));

/** What the shared classifier says, over every host that the headers may mean. */
export function classifyOverHosts(classify, { method, target, headers }) {
  const forwarded = headers["x-forwarded-host"]?.split(/, ?/);
  const viaOrigin = forwarded ?? ["shop.example", "a.shop.example", "other.example"];
  const meant = headers.host.startsWith(ORIGIN) ? viaOrigin : [headers.host, ...(forwarded ?? [])];
  const request = { method, headers: new Headers(headers) };
  const results = meant.map((host) => classify(host, target, request));
  const gated = results.filter(isGated);
  const ofClass = (name) => results.find((result) => result.class === name);
  if (gated.length === 0) return ofClass("other") ?? ofClass("core") ?? results[0];
  const isClear = gated.every(
    (result) => result.room !== undefined && result.room === gated[0].room,
  );
  if (!isClear) return { class: "ambiguous" };
  return gated.find((result) => result.class === "browse") ?? gated[0];
}
