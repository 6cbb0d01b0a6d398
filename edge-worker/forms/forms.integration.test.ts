import { buffer } from "node:stream/consumers";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { BROWSERS, textOf, useBrowser } from "../../test/support/browsers.ts";
import { startOrigin, startSite } from "../testing/site.ts";

const FIELDS = `
  <input name="item" value="tea"><input name="item" value="お茶">
  <input name="submit" value="yes"><input name="action" value="</script><b>&quot;'{{line}}">
  <input name="password" type="password" value="hunter2"><input type="hidden" name="_charset_">
  <textarea name="note">one\ntwo</textarea><input id="typed" name="typed"><button>Order</button>`;

const FORMS = {
  plain: "",
  legacy: 'accept-charset="Shift_JIS"',
  multipart: 'enctype="multipart/form-data"',
};

let site, otherSite, received;
beforeAll(async () => {
  const html = (response, body) =>
    response.setHeader("content-type", "text/html; charset=utf-8").end(`<!doctype html>${body}`);
  async function order(request, response) {
    const { url, headers } = request;
    const [, boundary = "none"] = /boundary=(.+)/.exec(headers["content-type"]) ?? [];
    const body = (await buffer(request)).toString("latin1").replaceAll(boundary, "");
    const type = headers["content-type"]?.replace(boundary, "");
    const { origin, referer, "sec-fetch-site": fetchSite } = headers;
    received.push({ method: request.method, url, type, origin, referer, fetchSite, body });
    response.writeHead(303, { location: "thanks" }).end();
  }
  const form = (attributes) =>
    `<h1>Checkout</h1><form method="post" ${attributes}>${FIELDS}<input type="file" name="photo"></form>`;
  const handlers = {
    ...Object.fromEntries(
      Object.entries(FORMS).map(([name, attributes]) => [
        name,
        (_, response) => html(response, form(`action="order?step=2" ${attributes}`)),
      ]),
    ),
    // Like most of Django's forms, this one posts to its own URL.
    self: (request, response) =>
      request.method === "POST" ? order(request, response) : html(response, form(FORMS.multipart)),
    "order?step=2": order,
    thanks: (_, response) => html(response, "<h1>Thank you</h1>"),
  };
  site = await startSite({ rooms: { sale: {} } }, { handlers });
  otherSite = await startOrigin({
    form: (_, response) => html(response, form(`action="${site.url}/sale/order?step=2"`)),
  });
});
afterAll(() => Promise.all([site.stop(), otherSite.stop()]));

const expectText = (page, selector, text) =>
  expect.poll(() => textOf(page, selector)).toContain(text);
const expectHeading = (page, text) => expectText(page, "h1", text);
const press = (page, label) => page.locator(`:is(button, a):text-is("${label}")`).press("Enter");
const setRate = (rate) => site.room("sale").setRate(rate);

describe.each(BROWSERS)("in %s, a form", (browser) => {
  const newPage = useBrowser(browser);

  /** A shopper who has walked in, and is looking at a form. */
  async function openForm(name, options = {}) {
    received = [];
    await site.room("sale").command("reset");
    await setRate(1000);
    const page = await newPage(options);
    await expect.poll(async () => (await page.goto(`${site.url}/sale/${name}`)).status()).toBe(200);
    return page;
  }

  /** The browser drops the pass, as it does when the pass has run out, and the line stands still. */
  async function endPass(page) {
    await setRate(0);
    await page.context().clearCookies();
  }

  async function submitAndWait(page) {
    await page.bringToFront();
    await press(page, "Order");
    await expectHeading(page, "You’re in line");
  }

  it.each([...Object.keys(FORMS), "self"])(
    "is sent after the wait exactly as it is sent without one: %s",
    async (name) => {
      const page = await openForm(name);
      await press(page, "Order");
      await expectHeading(page, "Thank you");

      await page.goto(`${site.url}/sale/${name}`);
      await endPass(page);
      await submitAndWait(page);
      await expectText(page, "[data-field=form]", "Your time on the site ran out");
      const stored = "[localStorage.length, sessionStorage.length, history.state]";
      expect(await page.evaluate(stored)).toEqual([0, 0, null]);
      expect(received).toHaveLength(1);

      await setRate(50);
      await expectHeading(page, "Thank you");
      expect(received).toEqual([received[0], received[0]]);
    },
  );

  it("is sent once through a reload and the back button, and again when the shopper orders again", async () => {
    const page = await openForm("plain");
    await endPass(page);
    await submitAndWait(page);
    await page.reload();
    await expectText(page, "[data-field=form]", "we’ll send it for you");
    await setRate(50);
    await expectHeading(page, "Thank you");

    await page.evaluate("history.back()");
    await expectHeading(page, "Checkout");
    expect(received).toHaveLength(1);
    await press(page, "Order");
    await expectHeading(page, "Thank you");
    expect(received).toHaveLength(2);
  });

  it("is sent once from two tabs, and the other tab says so", async () => {
    const tabs = [await openForm("multipart")];
    tabs.push(await tabs[0].context().newPage());
    await tabs[1].goto(tabs[0].url());
    await endPass(tabs[0]);
    for (const tab of tabs) await submitAndWait(tab);
    await setRate(50);
    const headings = async () => new Set(await Promise.all(tabs.map((it) => textOf(it, "h1"))));
    await expect.poll(headings).toEqual(new Set(["Thank you", "This form has been sent"]));
    expect(received).toHaveLength(1);
  });

  it("is sent once without JavaScript", async () => {
    const page = await openForm("legacy", { javaScriptEnabled: false });
    await endPass(page);
    await press(page, "Order");
    await press(page, "Join the line");
    const frame = () => page.frames().at(-1);
    await expect.poll(() => frame().url()).toContain("/place");
    await expect.poll(() => textOf(frame(), "h1")).toBe("You’re in line");
    await setRate(50);
    await expect.poll(() => textOf(frame(), "h1")).toBe("It’s your turn");
    await press(page, "Send the form");
    await expectHeading(page, "Thank you");
    expect(received).toMatchObject([{ body: expect.stringContaining("item=%82%A8%92%83") }]);

    await page.goto(`${site.url}/sale/legacy`);
    await press(page, "Order");
    await expectHeading(page, "This form has been sent");
    expect(received).toHaveLength(1);
    await press(page, "Send it again");
    await expectHeading(page, "Thank you");
    expect(received).toHaveLength(2);
  });

  it("with a file is not sent, and the page leads back to what was typed", async () => {
    const page = await openForm("self");
    await page.locator("#typed").fill("by hand");
    await page.locator("[type=file]").evaluate((input) => {
      const files = new DataTransfer();
      files.items.add(new File([new Uint8Array(20_000_000)], "me.png"));
      input.files = files.files;
    });
    await endPass(page);
    await submitAndWait(page);
    await expectText(page, "[data-field=form]", "We can’t keep a file");
    await setRate(50);
    await expectHeading(page, "Checkout");
    await expect.poll(() => page.locator("#typed").inputValue()).toBe("by hand");
    expect(received).toEqual([]);
  });

  it.each([
    ["another site", "localhost"],
    ["another origin of this site", "127.0.0.1"],
  ])("from %s is never sent from this one", async (_, host) => {
    const page = await openForm("plain");
    await endPass(page);
    await page.goto(`${otherSite.url.replace("127.0.0.1", host)}/form`);
    await submitAndWait(page);
    await page.reload();
    await expectText(page, "[data-field=form]", "For your safety we can’t send it");
    await setRate(50);
    await expectHeading(page, "It’s your turn");
    await press(page, "Go to the site");
    await expectHeading(page, "The shop");
    expect(received).toEqual([]);
  });
});
