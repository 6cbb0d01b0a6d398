// Test vectors for the route matching of both the Worker and the filter.
import type { Route } from "../config/routes.ts";
import type { Classification } from "../paths/classify.ts";

export const vectorRoutes: Route[] = [
  { path: "/pay/*", class: "core" },
  { path: "/sale/assets/*", class: "core" },
  { path: "/sale/static/*", class: "open" },
  { path: "/sale/*/photo", class: "open" },
  { path: "/sale/feed", methods: ["GET"], class: "open" },
  { path: "/sale/hooks/*", methods: ["POST"], class: "core" },
  { path: "/sale/*/order", methods: ["POST"], class: "checkout", room: "sale" },
  { path: "/items/*/buy", methods: ["POST"], class: "checkout", room: "sale" },
  { path: "/items/*/reviews/*", methods: ["GET"], class: "browse", room: "sale" },
  { path: "/cart/*", methods: ["DELETE"], class: "browse", room: "sale" },
  { path: "/sale/checkout", class: "checkout", room: "sale" },
  { path: "/sale/*", class: "browse", room: "sale" },
  { path: "/セール/*", class: "browse", room: "sale" },
  { path: "/vip/*", class: "browse", room: "vip" },
  { host: "*.drops.example", path: "/*", class: "browse", room: "vip" },
];

interface Sent {
  method: string;
  /** With `host`. */
  headers: Record<string, string>;
}

export interface PathVector extends Sent {
  target: string;
  expected: Classification;
}

function vectors(
  expected: Classification,
  targets: string[],
  { method = "GET", headers }: Partial<Sent> = {},
): PathVector[] {
  const sent = { method, headers: { host: "shop.example", ...headers } };
  return targets.map((target) => ({ ...sent, target, expected }));
}

const onHost = (host: string): Partial<Sent> => ({ headers: { host } });

/** Each decoding gives one more reading, so there are too many to try. */
const NESTED = `%${"25".repeat(200)}`;

const spellings: PathVector[] = [
  ...vectors({ class: "core" }, [
    "/pay",
    "/pay/",
    "/pay/charge",
    "/pay/charge?next=/../../sale/x",
    "/pay/a%20b",
    "/sale/assets/app.css",
  ]),
  ...vectors({ class: "other" }, [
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
  ...vectors({ class: "browse", room: "vip" }, ["/", "/about"], onHost("A.Drops.Example.:8443")),
  ...vectors({ class: "core" }, ["/pay/charge"], onHost("a.drops.example")),
  ...vectors({ class: "other" }, ["/about"], onHost("drops.example")),
  ...vectors({ class: "ambiguous" }, ["/sale/..%2fvip/x", `/pay/.${NESTED}2e/x`]),
  ...vectors({ class: "core" }, [`/pay/a..b/${NESTED}`, `/sale/assets/${NESTED}`]),
  ...vectors({ class: "other" }, [`/about/${NESTED}`]),
  ...vectors({ class: "browse", room: "sale" }, [`/Sale/${NESTED}`]),
];

const browse: Classification = { class: "browse", room: "sale" };
const checkout: Classification = { class: "checkout", room: "sale" };
const post = { method: "POST" };

const openRoutes: PathVector[] = [
  ...vectors({ class: "open" }, ["/sale/static/a.css", "/sale/static/a%20b.css?v=/../x"]),
  ...vectors({ class: "open" }, ["/sale/static/upload", `/sale/static/${NESTED}`], post),
  ...vectors(browse, ["/sale/static/../x", "/sale/static/%2e%2e/x", "/sale/STATIC/a.css"]),
];

const innerStars: PathVector[] = [
  ...vectors({ class: "open" }, ["/sale/1/photo", "/sale/*/photo", "/sale/a%20b/photo?w=2"]),
  ...vectors(browse, ["/sale/photo", "/sale/1/2/photo", "/sale/1%2F2/photo", "/sale//photo"]),
  ...vectors(browse, ["/items/1/reviews", "/ITEMS/x/Reviews/2/", `/items/1/${NESTED}`]),
  ...vectors(checkout, ["/items/1/buy", "/Items/1/BUY/", "/items//1/buy", "/items/1/%62uy"], post),
  ...vectors(checkout, ["/items/1%2Fbuy", "/items/a%2Fb/buy", "/items/1/2/../buy;a"], post),
  ...vectors({ class: "other" }, ["/items/buy", "/items/1/2/buy", "/items/1/buy/x"], post),
  ...vectors({ class: "other" }, ["/items/1/buyer", "/items/1?x=/buy", "/items?/1/buy"], post),
  ...vectors({ class: "other" }, [`/items/1/about/${NESTED}`], post),
];

const methods: PathVector[] = [
  ...vectors({ class: "other" }, ["/items/1/buy", "/cart/1", `/cart/${NESTED}`]),
  ...vectors({ class: "other" }, ["/items/1/buy", "/items/1/reviews"], { method: "PUT" }),
  ...vectors(browse, ["/cart/1"], { method: "DELETE" }),
  ...vectors({ class: "core" }, ["/sale/hooks/paid"], { method: "OPTIONS" }),
  ...vectors(browse, ["/sale/feed", "/sale/hooks/paid?_method=GET"], { method: "OPTIONS" }),

  // GET covers HEAD.
  ...vectors(browse, ["/items/1/reviews"], { method: "HEAD" }),
  ...vectors({ class: "open" }, ["/sale/feed"], { method: "HEAD" }),

  // A POST may name any method in its body.
  ...vectors(browse, ["/cart/1", "/items/1/reviews", "/sale/feed", `/cart/${NESTED}`], post),
  ...vectors(checkout, ["/sale/1/order"], post),
  ...vectors(browse, ["/sale/1/order", "/sale/hooks/paid"]),

  // A core route for POST is not held back by the routes after it, unless it names another method.
  ...vectors({ class: "core" }, ["/sale/hooks/paid", "/sale/hooks/paid?payment_method=get"], post),
  ...vectors({ class: "core" }, ["/sale/hooks/paid?_method=post", `/sale/hooks/${NESTED}`], post),
  ...vectors({ class: "core" }, ["/pay/charge?_method=DELETE"], post),
  ...vectors(browse, ["/sale/hooks/paid?_method=GET", "/sale/hooks/../x"], post),

  ...vectors(browse, [
    "/cart/1?_method=DELETE",
    "/cart/1?a=b&_METHOD=delete",
    "/cart/1?a=b;_method=POST",
    "/cart/1?%5Fm%65thod=%44ELETE",
    "/cart/1?+.method=DELETE",
    "/cart/1?_method[]=DELETE",
    "/cart/1?_method=GET&_method=DELETE",
    "/sale/feed?_method=PUT",
  ]),
  ...vectors({ class: "other" }, ["/cart/1?_method=PUT", "/cart/1?payment_method=DELETE"]),
  ...vectors({ class: "open" }, ["/sale/feed", "/sale/feed?_method=get", "/sale/feed?_methods=1"]),

  ...["x-http-method-override", "x-http-method", "x-method-override"].flatMap((name) => [
    ...vectors(browse, ["/cart/1", "/sale/feed"], { headers: { [name]: "delete" } }),
    ...vectors(browse, ["/cart/1"], { headers: { [name]: "PUT, DELETE" } }),
    ...vectors(browse, ["/sale/hooks/paid"], { ...post, headers: { [name]: "GET" } }),
    ...vectors(checkout, ["/items/1/buy"], { headers: { [name]: "POST" } }),
    ...vectors({ class: "other" }, ["/cart/1"], { headers: { [name]: "PUT" } }),
  ]),
];

export const pathVectors: PathVector[] = [...spellings, ...openRoutes, ...innerStars, ...methods];
