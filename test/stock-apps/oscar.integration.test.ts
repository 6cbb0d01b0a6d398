import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { freePort } from "../../tools/programs/ports.ts";
import { startOscar } from "../../tools/stock-apps/oscar.ts";
import { CUSTOMER_PASSWORD } from "../../tools/stock-apps/stock-app.ts";
import { yamlBlock } from "../guides/guide.ts";
import { BROWSERS, textOf, useBrowser } from "../support/browsers.ts";
import { surgegate } from "../support/cli.ts";
import { scratchFolder } from "../support/fixtures.ts";
import { INSTALL_LIMIT_MS, protectApp, watchFailures } from "./protected-app.ts";

const started = new AsyncDisposableStack();
let oscar, stack, origin;

beforeAll(async () => {
  const edgePort = await freePort();
  origin = `http://shop.test:${edgePort}`;
  const dataDir = started.use(scratchFolder()).path;
  oscar = await startOscar({ dataDir, hosts: ["shop.test", "127.0.0.1"] });
  started.defer(oscar.stop);
  stack = await protectApp(oscar, { heading: "Django", host: "shop.test", edgePort });
  started.defer(stack.stop);
}, INSTALL_LIMIT_MS);
afterAll(() => started.disposeAsync());

/** Rehearsals use the accounts from 1 up, so people in browsers take theirs from 1,001. */
let lastCustomer = 1000;
const newCustomer = () => `customer${++lastCustomer}@shop.example`;
const ordersOf = (email) => oscar.orders().filter((order) => order.email === email);
const expectHeading = (page, text) => expect.poll(() => textOf(page, "h1")).toContain(text);

/** From the teapot's page to the checkout's address form, which is left filled in. */
async function startCheckout(page, email) {
  await expectHeading(page, "Teapot");
  await page.click("#login_link");
  await page.fill("#id_login-username", email);
  await page.fill("#id_login-password", CUSTOMER_PASSWORD);
  await page.click("[name=login_submit]");
  await expect.poll(() => textOf(page, "#messages")).toContain("Welcome back");

  await page.getByRole("link", { name: "Oscar", exact: true }).click();
  await page.click('h3 a:has-text("Teapot")');
  await page.click("#add_to_basket_form [type=submit]");
  await page.getByRole("link", { name: "Checkout now" }).click();
  const address = {
    first_name: "Test",
    last_name: "Customer",
    line1: "1 Café & Co Row",
    line4: "London",
    postcode: "N1 9GU",
  };
  for (const [name, value] of Object.entries(address)) await page.fill(`#id_${name}`, value);
}

async function finishCheckout(page) {
  await page.click("#view_preview");
  await page.click("#place-order");
  await expectHeading(page, "confirmation");
}

describe.each(BROWSERS)("django-oscar in %s", (browser) => {
  const newPage = useBrowser(browser);

  it("a visitor waits in line, is let in, signs in and places an order", async () => {
    const [page, email] = [await newPage(), newCustomer()];
    await stack.waitInLine(page, `${origin}/catalogue/teapot_1/`);
    await expectHeading(page, "Teapot");
    const failures = watchFailures(page, origin);

    // The pass must carry the visitor through, although nobody else is let in from here on.
    await stack.pause();
    await startCheckout(page, email);
    await page.click("#new_shipping_address [type=submit]");
    await finishCheckout(page);

    expect(page.url()).toBe(`${origin}/checkout/thank-you/`);
    expect(ordersOf(email)).toMatchObject([{ addressLine: "1 Café & Co Row" }]);
    await expectHeading(page, ordersOf(email)[0].number);
    expect(failures).toEqual([]);
  });

  it("a checkout form that is submitted after the pass has ended is sent once, whole", async () => {
    const [page, email] = [await newPage(), newCustomer()];
    await stack.waitInLine(page, `${origin}/catalogue/teapot_1/`);
    await startCheckout(page, email);

    /** The browser drops the pass, as it does when the pass runs out, and the line stands still. */
    async function submitWithoutPass(button) {
      await page.locator(button).waitFor();
      await stack.pause();
      await page.context().clearCookies({ name: /^surgegate_pass/ });
      await page.click(button);
      await expect
        .poll(() => textOf(page, "#surgegate"))
        .toContain("Your form has not been sent yet");
      expect(ordersOf(email)).toEqual([]);
      await stack.resume();
    }
    await submitWithoutPass("#new_shipping_address [type=submit]");
    await page.click("#view_preview");
    await submitWithoutPass("#place-order");

    await expectHeading(page, "confirmation");
    expect(ordersOf(email)).toMatchObject([{ addressLine: "1 Café & Co Row" }]);
  });
});

/** With the default seed, the first visitor comes just before this time is up. */
const ONE_VISITOR = ["--rate", "10", "--duration", "89ms"];

/** Chrome's default export has no cookies, and often lacks the bodies of pages that were left. */
function asChromeExports(text) {
  const har = JSON.parse(text);
  for (const { request, response } of har.log.entries) {
    delete response.content.text;
    for (const message of [request, response]) {
      message.cookies = [];
      message.headers = message.headers.filter(({ name }) => !/cookie/i.test(name));
    }
  }
  return JSON.stringify(har);
}

describe("rehearsing django-oscar", () => {
  const newPage = useBrowser("chromium");
  const rehearse = (cwd, args, env = {}) =>
    surgegate(["rehearse", "--url", stack.urls.edge, "--json", ...args], { cwd, env });

  it("the script in the docs waits in line and places one order for each visitor", async () => {
    using folder = scratchFolder();
    writeFileSync(
      join(folder.path, "visit.yaml"),
      yamlBlock("guides/rehearse.md", "Write a script"),
    );
    const before = oscar.orders().length;
    await stack.pause();

    const args = ["--script", "visit.yaml", "--rate", "3", "--duration", "2s"];
    const run = rehearse(folder.path, args, { SHOP_PASSWORD: CUSTOMER_PASSWORD });
    let progress = "";
    run.stderr.on("data", (chunk) => (progress += chunk));
    await expect.poll(() => progress).toMatch(/in line [2-9]/);
    await stack.resume();

    const { exitCode, stdout, stderr } = await run;
    expect(exitCode, stderr).toBe(0);
    const { arrived, ...summary } = JSON.parse(stdout);
    expect(summary).toMatchObject({ admitted: arrived, completed: arrived, thrownOut: 0 });
    const numbers = Array.from({ length: arrived }, (_, index) => index + 1);
    const placed = oscar.orders().slice(before);
    expect(placed.map(({ email, addressLine }) => `${email} ${addressLine}`).toSorted()).toEqual(
      numbers.map((number) => `customer${number}@shop.example ${number} High Street`).toSorted(),
    );
  });

  it("a wrong password fails the rehearsal, although the shop answers 200", async () => {
    using folder = scratchFolder();
    writeFileSync(
      join(folder.path, "visit.yaml"),
      yamlBlock("guides/rehearse.md", "Write a script"),
    );
    await stack.resume();
    const run = await rehearse(folder.path, ["--script", "visit.yaml", ...ONE_VISITOR], {
      SHOP_PASSWORD: "wrong",
    });
    expect(run.stderr).toContain(
      'visit.yaml:4 POST /accounts/login/ ended at /accounts/login/ without the text "Welcome back"',
    );
    expect(run.exitCode).toBe(1);
  });

  it("a recorded order is placed again, with or without the recording's pages and cookies", async () => {
    using folder = scratchFolder();
    const file = join(folder.path, "visit.har");
    const [page, email] = [await newPage({ recordHar: { path: file } }), newCustomer()];
    await stack.waitInLine(page, `${origin}/catalogue/teapot_1/`);
    await startCheckout(page, email);
    await page.click("#new_shipping_address [type=submit]");
    await finishCheckout(page);
    await page.context().close();
    // A request that lasts until the next one begins leaves no pause for the replay to sit through.
    const recorded = readFileSync(file, "utf8").replaceAll(/"time": ?[\d.]+/g, '"time": 600000');

    for (const text of [recorded, asChromeExports(recorded)]) {
      // Each replay takes a new account, so that its order can be told from the others.
      const replayEmail = newCustomer();
      writeFileSync(
        file,
        text.replaceAll(encodeURIComponent(email), encodeURIComponent(replayEmail)),
      );
      const { exitCode, stderr } = await rehearse(folder.path, [
        "--script",
        "visit.har",
        ...ONE_VISITOR,
      ]);
      expect(exitCode, stderr).toBe(0);
      expect(stderr).toContain("Left out the requests to ajax.googleapis.com");
      expect(ordersOf(replayEmail)).toMatchObject([{ addressLine: "1 Café & Co Row" }]);
    }
  });
});
