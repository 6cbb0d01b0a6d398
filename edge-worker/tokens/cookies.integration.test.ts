// What real browsers do with our cookies, over https and over the plain http of `surgegate up`.
import { decodeJwt } from "jose";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { mintPass } from "../../envoy-filter/testing/passes.ts";
import { BROWSERS, textOf, useBrowser } from "../../test/support/browsers.ts";
import { startHttpsProxy } from "../../test/support/https-proxy.ts";
import { startSite } from "../testing/site.ts";

const SHOP = "The shop";
const IN_LINE = "You’re in line";
const TOP_LEVEL_DOMAINS = { https: "test", http: "localhost" };
const FLOWS = ["renewal", "bank", "frame", "domain", "outside", "released", "foreign"];
const SHARING_FLOWS = new Set(["domain", "outside", "released"]);

const queryOf = (request) => new URL(request.url, "http://any").searchParams;

/** Ungated paths of the same server play the other sites: `/serve/?html=...` is any page. */
function servePage(request, response) {
  const query = queryOf(request);
  response.setHeader("set-cookie", query.getAll("cookie"));
  if (query.has("to")) return response.writeHead(307, { location: query.get("to") }).end();
  response.setHeader("content-type", "text/html").end(query.get("html") ?? "<h1>Served</h1>");
}

let site, https;
beforeAll(async () => {
  const rooms = {};
  for (const [scheme, topLevel] of Object.entries(TOP_LEVEL_DOMAINS)) {
    for (const name of BROWSERS.flatMap((browser) => FLOWS.map((flow) => [browser, flow]))) {
      const cookieDomain = SHARING_FLOWS.has(name[1]) ? `shop.${topLevel}` : undefined;
      rooms[[scheme, ...name].join("-")] = { cookieDomain };
    }
  }
  site = await startSite({ rooms });
  // The usual handlers go by the end of the URL, which here is the query.
  const [shop] = site.origin.server.listeners("request");
  site.origin.server.removeAllListeners("request").on("request", (request, response) => {
    (request.url.startsWith("/serve/") ? servePage : shop)(request, response);
  });
  https = await startHttpsProxy(() => site.urlForProxy);
});
afterAll(() => Promise.all([https.stop(), site.stop()]));

const expectHeading = (page, text) => expect.poll(() => textOf(page, "h1")).toBe(text);
const expectPosition = (page, text) =>
  expect.poll(() => textOf(page, "[data-field=figure]")).toBe(text);
const formTo = (action) =>
  `<form method="post" action="${action}"><input name="paid" value="yes"></form>`;
const submit = (pageOrFrame) => pageOrFrame.locator("form").evaluate((form) => form.submit());

describe.each(BROWSERS)("%s", (browser) => {
  const newPage = useBrowser(browser);

  describe.each(Object.keys(TOP_LEVEL_DOMAINS))("over %s", (scheme) => {
    function originOf(name) {
      const host = `${name}.${TOP_LEVEL_DOMAINS[scheme]}`;
      return scheme === "https" ? https.urlOf(host) : `http://${host}:${new URL(site.url).port}`;
    }
    const served = (name, query) => `${originOf(name)}/serve/?${new URLSearchParams(query)}`;

    /** A room of this test's own whose line stands still, and a browser with no cookies. */
    async function arrive(flow) {
      const name = `${scheme}-${browser}-${flow}`;
      const room = site.room(name);
      await room.setRate(0);
      const page = await newPage({ blockThirdPartyCookies: flow === "frame" });
      const urlAt = (host, path = "item") => `${originOf(host)}/${name}/${path}`;
      /** Lets the waiting visitor in, and then nobody else. */
      const admit = async (pageOrFrame) => {
        await room.setRate(100);
        await expectHeading(pageOrFrame, SHOP);
        await room.setRate(0);
      };
      const open = async (url, heading) => {
        await page.goto(url);
        await expectHeading(page, heading);
      };
      const totals = async () => (await room.report()).totals;
      /** Sets a cookie with the attributes that release 0.1.0 gave it. */
      const setReleasedCookie = (kind, token, seconds) => {
        const secure = scheme === "https" ? "; Secure" : "";
        const attributes = `Path=/; Max-Age=${seconds}; HttpOnly; SameSite=Lax${secure}`;
        const cookie = `surgegate_${kind}_${name}=${token}; ${attributes}`;
        return page.goto(served("www.shop", { cookie }));
      };
      return { name, room, page, urlAt, admit, open, totals, setReleasedCookie };
    }

    async function submitFrom(page, site, action) {
      await page.goto(served(site, { html: formTo(action) }));
      await submit(page);
    }

    it("renews a pass of release 0.1.0 into a cookie that a cross-site POST carries", async () => {
      const { name, page, urlAt, open, setReleasedCookie } = await arrive("renewal");
      const now = Math.floor(Date.now() / 1000);
      await setReleasedCookie(
        "pass",
        mintPass({ room: name, iat: now - 600, exp: now + 300 }),
        360,
      );
      await open(urlAt("www.shop"), SHOP);

      // Without the first cookie, only the renewed one can let the shopper in.
      await setReleasedCookie("pass", "", 0);
      await submitFrom(page, "bank", urlAt("www.shop"));
      await expectHeading(page, SHOP);
      const { cookie } = site.origin.seen.findLast(({ target }) => target.includes(name)).headers;
      expect(decodeJwt(cookie.split("=")[1]).exp).toBeGreaterThanOrEqual(now + 900);
    });

    it("comes back from a bank's page by a cross-site POST", async () => {
      const { page, urlAt, admit, open, totals } = await arrive("bank");
      const returnUrl = urlAt("www.shop", "paid");
      await open(urlAt("www.shop"), IN_LINE);
      await admit(page);

      for (const action of [returnUrl, served("gateway", { to: returnUrl })]) {
        await submitFrom(page, "bank", action);
        await expect.poll(() => textOf(page, "body")).toBe(`${SHOP}paid=yes`);
      }

      // 3-D Secure 2 shows the bank's page in a frame of the shop's.
      const challenge = served("bank", { html: formTo(returnUrl) });
      await page.goto(served("www.shop", { html: `<iframe src="${challenge}"></iframe>` }));
      const frame = page.frameLocator("iframe");
      await submit(frame);
      await expect.poll(() => textOf(frame, "body")).toBe(`${SHOP}paid=yes`);
      expect(await totals()).toMatchObject({ joined: 1, admitted: 1, walkedIn: 0 });
    });

    it("waits and shops in another site's frame, with third-party cookies blocked", async () => {
      const { room, page, urlAt, admit, totals } = await arrive("frame");
      await room.joinMany(2);
      const frame = page.frameLocator("iframe");
      const embed = (url) =>
        page.goto(served("partner", { html: `<iframe src="${url}"></iframe>` }));
      await embed(served("www.shop", { cookie: "unpartitioned=1; Path=/; SameSite=None; Secure" }));
      for (let loads = 0; loads < 2; loads++) {
        await embed(urlAt("www.shop"));
        await expectPosition(frame, "3");
      }
      await admit(frame);
      await embed(urlAt("www.shop", "cart"));
      await expectHeading(frame, SHOP);
      const cart = site.origin.seen.findLast(({ target }) => target.endsWith("/cart"));
      expect(cart.headers.cookie).not.toContain("unpartitioned");
      expect(await totals()).toMatchObject({ joined: 3, admitted: 1, walkedIn: 0 });

      await embed(urlAt("www.shop", "done"));
      await embed(urlAt("www.shop"));
      await expectHeading(frame, IN_LINE);
    });

    it("has one place and one pass across cookieDomain, until the pass is ended", async () => {
      const { room, page, urlAt, admit, open, totals } = await arrive("domain");
      await room.joinMany(2);
      for (const host of ["www.shop", "checkout.shop"]) {
        await page.goto(urlAt(host));
        await expectPosition(page, "3");
      }
      await admit(page);
      for (const host of ["www.shop", "shop"]) await open(urlAt(host), SHOP);
      expect(await totals()).toMatchObject({ joined: 3, admitted: 1, walkedIn: 0 });

      await open(urlAt("checkout.shop", "done"), SHOP);
      await page.goto(`${originOf("www.shop")}/about`);
      const about = site.origin.seen.findLast(({ target }) => target === "/about");
      expect(about.headers.cookie).not.toMatch(/surgegate_(pass|ticket)/);
    });

    it("gives a host outside cookieDomain cookies of its own", async () => {
      const { page, urlAt, admit, open, totals } = await arrive("outside");
      await open(urlAt("othershop"), IN_LINE);
      await admit(page);
      await open(urlAt("othershop"), SHOP);
      expect(await totals()).toMatchObject({ joined: 1, admitted: 1 });
      await open(urlAt("www.shop"), IN_LINE);
    });

    it("honours the cookies of release 0.1.0, which hide no newer ones", async () => {
      const { name, room, page, urlAt, admit, open, totals, setReleasedCookie } =
        await arrive("released");
      await setReleasedCookie("ticket", (await room.join()).ticket, 9999);
      await setReleasedCookie("pass", mintPass({ room: name, exp: 1 }), 9999);
      await page.goto(urlAt("www.shop"));
      await expectPosition(page, "1");
      expect((await totals()).joined).toBe(1);

      // The old ticket is now void, and a new place is taken on a host that does not see it.
      await page.goto(served("www.shop", {}));
      await room.command("reset");
      await room.joinMany(2);
      for (const host of ["checkout.shop", "www.shop"]) {
        await page.goto(urlAt(host));
        await expectPosition(page, "3");
      }
      await admit(page);
      await open(urlAt("checkout.shop"), SHOP);
      expect(await totals()).toMatchObject({ joined: 4, admitted: 1 });

      await open(urlAt("www.shop", "done"), SHOP);
      await page.goto(`${originOf("www.shop")}/about`);
      const about = site.origin.seen.findLast(({ target }) => target === "/about");
      expect(about.headers.cookie).not.toMatch(/surgegate_(pass|ticket)/);
    });

    it("lets no other site use, end or replace a visitor's place or pass", async () => {
      const { room, page, urlAt, admit, open, totals } = await arrive("foreign");
      const callUrl = (call) => originOf("www.shop") + room.path(call);
      const requestFromOtherSite = async (urls) => {
        await page.goto(served("other", {}));
        await page.evaluate(async (targets) => {
          for (const method of ["GET", "POST"]) {
            const init = { method, mode: "no-cors", credentials: "include" } as const;
            for (const url of targets) await fetch(url, init).catch(() => undefined);
          }
        }, urls);
      };
      await page.goto(urlAt("www.shop"));
      await expectPosition(page, "1");

      await requestFromOtherSite([callUrl("tickets"), callUrl("pass")]);
      for (const call of ["tickets", "tickets?return=/", "pass"]) {
        await submitFrom(page, "other", callUrl(call));
        await expect.poll(() => page.url()).toBe(callUrl(call));
      }
      expect((await totals()).joined).toBe(1);
      // A frame takes a place of its own, behind the visitor's.
      await page.goto(served("other", { html: `<iframe src="${urlAt("www.shop")}"></iframe>` }));
      await expectPosition(page.frameLocator("iframe"), "2");
      await page.goto(urlAt("www.shop"));
      await expectPosition(page, "1");

      await admit(page);
      await requestFromOtherSite([urlAt("www.shop", "done")]);
      await open(urlAt("www.shop"), SHOP);
    });
  });
});
