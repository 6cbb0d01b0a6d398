import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { freePort } from "../../tools/programs/ports.ts";
import { CUSTOMER_PASSWORD } from "../../tools/stock-apps/stock-app.ts";
import { startWordPress } from "../../tools/stock-apps/wordpress.ts";
import { BROWSERS, textOf, useBrowser } from "../support/browsers.ts";
import { scratchFolder } from "../support/fixtures.ts";
import { INSTALL_LIMIT_MS, protectApp, watchFailures } from "./protected-app.ts";

const started = new AsyncDisposableStack();
let wordpress, stack, origin;

beforeAll(async () => {
  const edgePort = await freePort();
  origin = `http://blog.test:${edgePort}`;
  wordpress = await startWordPress({ dataDir: started.use(scratchFolder()).path, siteUrl: origin });
  started.defer(wordpress.stop);
  stack = await protectApp(wordpress, { heading: "WordPress", host: "blog.test", edgePort });
  started.defer(stack.stop);
}, INSTALL_LIMIT_MS);
afterAll(() => started.disposeAsync());

describe.each(BROWSERS)("WordPress in %s", (browser) => {
  const newPage = useBrowser(browser);
  const author = `customer${BROWSERS.indexOf(browser) + 1}`;

  it("a visitor waits in line, is let in, signs in and posts a comment", async () => {
    const page = await newPage();
    await stack.waitInLine(page, `${origin}/hello-world/`);
    await expect.poll(() => textOf(page, "h1.entry-title")).toBe("Hello world!");
    const failures = watchFailures(page, origin);

    // The pass must carry the visitor through, although nobody else is let in from here on.
    await stack.pause();
    await page.click(".must-log-in a");
    // The page moves the focus to the name 200 ms after it loads, which could misdirect the password.
    await expect.poll(() => page.locator("#user_login:focus").count()).toBe(1);
    await page.fill("#user_login", author);
    await page.fill("#user_pass", CUSTOMER_PASSWORD);
    await page.click("#wp-submit");
    await expect.poll(() => textOf(page, ".logged-in-as")).toContain(`Logged in as ${author}`);

    const text = `Worth the wait in ${browser}: 抽選 100%`;
    await page.fill("#comment", text);
    await page.click("#submit");
    await expect.poll(() => textOf(page, ".comment-list")).toContain(text);

    expect(page.url()).toMatch(new RegExp(`^${origin}/hello-world/#comment-\\d+$`));
    expect((await wordpress.comments()).filter((it) => it.author === author)).toEqual([
      { author, text },
    ]);
    expect(failures).toEqual([]);
  });
});
