// The edge and the filter both pass these.
import type { Route } from "../config/routes.ts";
import type { Classification } from "../paths/classify.ts";

export const vectorRoutes: Route[] = [
  { path: "/pay/*", class: "core" },
  { path: "/sale/assets/*", class: "core" },
  { path: "/sale/checkout", class: "checkout", room: "sale" },
  { path: "/sale/*", class: "browse", room: "sale" },
  { path: "/セール/*", class: "browse", room: "sale" },
  { path: "/vip/*", class: "browse", room: "vip" },
  { host: "*.drops.example", path: "/*", class: "browse", room: "vip" },
];

export interface PathVector {
  host: string;
  target: string;
  expected: Classification;
}

function vectors(expected: Classification, targets: string[], host = "shop.example"): PathVector[] {
  return targets.map((target) => ({ host, target, expected }));
}

/** Each decoding gives one more reading, so there are too many to try. */
const ENDLESS = `%${"25".repeat(200)}`;

export const pathVectors: PathVector[] = [
  ...vectors({ class: "core" }, [
    "/pay",
    "/pay/",
    "/pay/charge",
    "/pay/charge?next=/../../sale/x",
    "/pay/a%20b",
    "/sale/assets/app.css",
  ]),
  ...vectors({ class: "open" }, [
    "/",
    "/about",
    "/sales",
    "/salesman/x",
    "/payment",
    "/PAY/charge",
    "/about?x=/sale/x",
    "/about/%zz",
    "/about/100%",
    "/proxy/https%3A%2F%2Fa.example%2Fb%2520c",
  ]),
  ...vectors({ class: "checkout", room: "sale" }, ["/sale/checkout", "/sale/checkout?step=2"]),
  ...vectors({ class: "browse", room: "sale" }, [
    "/sale",
    "/sale/",
    "/sale/x",
    "/sale?x=1",
    "/sale/x?y=/pay/z",
    "/sale/checkout/",
    "/Sale",
    "/SALE/X",
    "//sale",
    "///sale//x",
    "//elsewhere/sale/x",
    "/./sale",
    "/%73ale",
    "/%53ALE/x",
    "/%2573ale",
    "/%2Fsale",
    "/sale%2Fx",
    "/sale%3Fx",
    "/sale%00.css",
    "/sale%20",
    "/sa%09le/x",
    "/sale;v=1/x",
    "/;v=1/sale",
    "/sale\\x",
    "/pay/../sale/x",
    "/pay/%2e%2e/sale/x",
    "/pay/.%2E/sale/x",
    "/pay/%252e%252e/sale/x",
    "/pay/..%2fsale/x",
    "/pay/..%5csale/x",
    "/pay/..;/sale/x",
    "/pay\\..\\sale\\x",
    "/pay//../sale/x",
    "/pay/%2e%2e/sale/a%2f..%2f..%2fb",
    "/sale/assets/../x",
    "/sale/ASSETS/app.css",
    "/%E3%82%BB%E3%83%BC%E3%83%AB/x",
    "/%e3%82%bb%e3%83%bc%e3%83%ab",
  ]),
  ...vectors({ class: "browse", room: "vip" }, ["/vip/x"]),
  ...vectors({ class: "browse", room: "vip" }, ["/", "/about"], "A.Drops.Example.:8443"),
  ...vectors({ class: "core" }, ["/pay/charge"], "a.drops.example"),
  ...vectors({ class: "open" }, ["/about"], "drops.example"),
  ...vectors({ class: "ambiguous" }, ["/sale/..%2fvip/x", `/pay/.${ENDLESS}2e/x`]),
  ...vectors({ class: "core" }, [`/pay/a..b/${ENDLESS}`, `/sale/assets/${ENDLESS}`]),
  ...vectors({ class: "open" }, [`/about/${ENDLESS}`]),
  ...vectors({ class: "browse", room: "sale" }, [`/Sale/${ENDLESS}`]),
];
