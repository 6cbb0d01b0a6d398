import { text } from "node:stream/consumers";
import { afterAll, beforeAll, beforeEach, describe, expect, it } from "vitest";
import { share } from "../../envoy-filter/testing/config.ts";
import { managerOf, pluginOf } from "../../envoy-filter/testing/edits.ts";
import { withPass } from "../../envoy-filter/testing/passes.ts";
import { BROWSERS, textOf, useBrowser } from "../support/browsers.ts";
import { startEdgeAndEnvoy } from "./site.ts";

const backend = { isDown: false, posts: [] };

async function handle(request, response) {
  if (request.method === "POST") backend.posts.push(await text(request));
  if (backend.isDown) return request.socket.destroy();
  const form = '<form method="post" action="?order"><input name="note"><button>Buy</button></form>';
  response.setHeader("content-type", "text/html");
  return response.end(
    `<link rel="icon" href="data:,"><h1>${request.method} ${request.url}</h1>${form}`,
  );
}

let site;
beforeAll(async () => {
  // The Worker does not gate /limited/*, so Envoy refuses each request for it.
  const edit = (bootstrap) => {
    const { configuration } = pluginOf(managerOf(bootstrap));
    const settings = JSON.parse(configuration.value);
    settings.routes.push({ path: "/limited/*", class: "browse", room: "vip" });
    settings.rooms.vip = { cookie: "vip", checkoutGraceMs: 0 };
    configuration.value = JSON.stringify(settings);
  };
  site = await startEdgeAndEnvoy({}, { handle, edit });
});
beforeEach(() => Object.assign(backend, { isDown: false, posts: [] }));
afterAll(() => site.stop());

/** Has Envoy shed every gated request for as long as `act` takes. */
async function whileShedding(act) {
  async function grantShare(requestsPerSecond, status) {
    const granted = JSON.stringify(share({ requestsPerSecond, validForMs: 600_000 }));
    site.admitter.answer = (response) => response.end(granted);
    await expect.poll(async () => (await site.get("/sale/probe", withPass())).status).toBe(status);
  }
  await grantShare(0, 429);
  await act().finally(() => grantShare(5000, 200));
}

const expectHeading = (page, heading) => expect.poll(() => textOf(page, "h1")).toContain(heading);

describe.each(BROWSERS)("in %s", (browser) => {
  const newPage = useBrowser(browser);

  it("a page that Envoy sheds comes by itself", async () => {
    const page = await newPage();
    await whileShedding(async () => {
      expect((await page.goto(`${site.edge.url}/sale/item#top`)).status()).toBe(429);
    });
    await expectHeading(page, "GET /sale/item");
    expect(page.url()).toMatch(/#top$/);
  });

  it("a form that Envoy sheds is kept, and reaches the backend once", async () => {
    const page = await newPage();
    await page.goto(`${site.edge.url}/sale/cart`);
    await page.fill("input", "a gift");
    const isShed = (response) => response.status() === 429;
    await whileShedding(() => Promise.all([page.waitForResponse(isShed), page.click("button")]));
    await expectHeading(page, "POST /sale/cart?order");
    expect(backend.posts).toEqual(["note=a+gift"]);
  });

  it("an upload that Envoy refuses gets the page", async () => {
    const page = await newPage();
    await page.goto(`${site.edge.url}/upload`);
    await page.evaluate(
      `document.body.innerHTML = '<form method="post" enctype="multipart/form-data" action="/limited/x"><input name="file" type="file"><button>Send</button></form>'`,
    );
    await page.evaluate(`{
      const files = new DataTransfer();
      files.items.add(new File([new Uint8Array(40e6)], "photo.jpg"));
      document.querySelector("input").files = files.files;
    }`);
    await page.click("button");
    await expect.poll(() => textOf(page, "p")).toContain("Your form was not sent");
    expect(backend.posts).toEqual([]);
  });

  it("Envoy's own page speaks the visitor's language, and waits longer after each try", async () => {
    const page = await newPage({ locale: "ja-JP" });
    backend.isDown = true;
    await page.goto(`${site.envoy.url}/pay/1`);
    await expectHeading(page, "応答がありません");
    const wait = () =>
      page.evaluate("JSON.parse(sessionStorage.surgegateRetry).seconds").catch(() => 0);
    await expect.poll(wait).toBeGreaterThan(2);
    backend.isDown = false;
    await expectHeading(page, "GET /pay/1");
  });

  it("a page is tried again without JavaScript, at a URL with a fragment", async () => {
    const page = await newPage({ javaScriptEnabled: false });
    backend.isDown = true;
    await page.goto(`${site.edge.url}/about?a=1&b=2#team`);
    backend.isDown = false;
    await expectHeading(page, "GET /about?a=1&b=2");
  });

  it("a payment that got no answer is not sent again, and the page leads back to its form", async () => {
    const page = await newPage();
    await page.goto(`${site.envoy.url}/pay/card`);
    await page.fill("input", "a gift");
    backend.isDown = true;
    await page.click("button");
    await expect.poll(() => textOf(page, "p")).toContain("can’t tell whether your form arrived");
    backend.isDown = false;
    await page.click("button", { noWaitAfter: true });
    await expectHeading(page, "GET /pay/card");
    expect(backend.posts).toEqual(["note=a+gift"]);
  });
});
