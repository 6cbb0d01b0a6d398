import { describe, expect, it } from "vitest";
import { createClassifier } from "../../contracts/paths/classify.ts";
import { parseConfig } from "../../service/config/load.ts";
import { yamlBlock } from "./guide.ts";

/** Requests that each framework really makes or receives, and the class that they must get. */
const REQUESTS = {
  Django: {
    "POST /payments/stripe/": "core",
    "GET /static/oscar/css/styles.css": "open",
    "POST /basket/add/1/": "checkout",
    "POST /checkout/preview/": "checkout",
    "GET /catalogue/teapot_1/": "browse",
  },
  WordPress: {
    "GET /wp-admin/css/login.min.css?ver=6.1": "open",
    "POST /wp-cron.php?doing_wp_cron=1": "open",
    "POST /wp-comments-post.php": "checkout",
    "GET /?p=1": "browse",
    "POST /wp-admin/admin-ajax.php": "browse",
  },
  WooCommerce: {
    "POST /?wc-api=wc_stripe": "core",
    "POST /wc-api/WC_Gateway_Paypal/": "core",
    "GET /checkout/order-received/1042/?key=wc_order_1": "core",
    "PUT /wp-json/wc/v3/orders/1042": "open",
    "POST /wp-json/wc/store/v1/checkout?_locale=site": "checkout",
    "POST /wp-json/wc/store/v1/cart/add-item": "checkout",
    "GET /checkout/": "checkout",
    "GET /": "browse",
    "GET /product/teapot/?add-to-cart=7": "browse",
  },
  Rails: {
    "POST /webhooks/stripe": "core",
    "GET /up": "open",
    "GET /cable": "open",
    "GET /assets/application-8b441ae0.css": "open",
    "GET /rails/active_storage/blobs/redirect/eyJfcmFpbHM=--1f2e/teapot.jpg": "open",
    "POST /rails/active_storage/direct_uploads": "browse",
    "POST /orders": "checkout",
    "GET /orders": "browse",
  },
  "Next.js": {
    "POST /api/webhooks/stripe": "core",
    "GET /_next/static/chunks/app/%5Bslug%5D/page-1f2e.js": "open",
    "GET /_next/image?url=%2Fteapot.jpg&w=640&q=75": "open",
    "POST /checkout": "checkout",
    "GET /products/teapot?_rsc=1f2e": "browse",
    "GET /_next/data/1f2e/products/teapot.json": "browse",
  },
};

describe.each(Object.entries(REQUESTS))("the guide's config for %s", (heading, requests) => {
  it("is valid, and gives each request its class", () => {
    const { config } = parseConfig([
      { file: heading, text: yamlBlock("guides/your-app.md", heading) },
    ]);
    const classify = createClassifier(config.routes);
    const classes = Object.keys(requests).map((request) => {
      const [method, target] = request.split(" ");
      return [request, classify("shop.example", target, { method, headers: new Headers() }).class];
    });
    expect(Object.fromEntries(classes)).toEqual(requests);
  });
});
