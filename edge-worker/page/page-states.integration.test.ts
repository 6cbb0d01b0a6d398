import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { packageFile } from "../../service/package-file.ts";
import { BROWSERS, textOf, useBrowser } from "../../test/support/browsers.ts";
import { scratchFolder } from "../../test/support/fixtures.ts";
import { startSite } from "../testing/site.ts";

const DOCS = readFileSync(packageFile("docs/guides/waiting-page.md"), "utf8");

const TEMPLATES = {
  documented: /```html\n(.*?)```/s.exec(DOCS)[1],
  // As the docs of 0.1.0 showed it.
  released: `<!doctype html><html lang="{{language}}"><head><title>{{title}}</title>{{styles}}</head>
    <body><main>{{logo}} {{line}}</main></body></html>`,
};

const logoOfWidth = (width) =>
  `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="40"/>`;

const expectText = (page, selector, text) =>
  expect.poll(() => textOf(page, selector)).toContain(text);
const expectField = (page, name, text) => expectText(page, `[data-field=${name}]`, text);
const expectHeading = (page, text) => expectText(page, "h1", text);
const press = (page, label) => page.locator(`button:text-is("${label}")`).press("Enter");

describe.each(BROWSERS)("in %s, the waiting page", (browser) => {
  const newPage = useBrowser(browser);
  let site, folder;
  beforeAll(async () => {
    folder = scratchFolder();
    writeFileSync(join(folder.path, "logo.svg"), logoOfWidth(900));
    for (const [name, html] of Object.entries(TEMPLATES)) {
      writeFileSync(join(folder.path, `${name}.html`), html);
    }
    const opensAt = new Date(Date.now() + 14 * 86_400_000).toISOString();
    const rooms = {
      reset: {},
      plain: {},
      full: { maxActive: 1, passTtl: "20m" },
      soon: { schedule: { opensAt } },
      missed: { claimWindow: "1s" },
      limited: { joinsPerAddress: { perSecond: 0.001, burst: 1 } },
      documented: { page: { template: "documented.html", logo: "logo.svg" } },
      released: { page: { template: "released.html", logo: "logo.svg" } },
    };
    site = await startSite({ rooms }, { directory: folder.path });
  });
  afterAll(async () => {
    await site.stop();
    folder.remove();
  });

  async function arrive(name, options = {}) {
    const room = site.room(name);
    await room.setRate(0);
    const page = await newPage(options);
    const giveCookie = (kind, value) =>
      page.context().addCookies([{ name: `surgegate_${kind}_${name}`, value, url: site.url }]);
    return { room, page, giveCookie, url: `${site.url}/${name}/item?size=m#reviews` };
  }

  it("gives the wait in a full room by when its passes end", async () => {
    const { room, page, url } = await arrive("full");
    await room.setRate(50);
    const { ticket } = await room.join();
    await expect.poll(() => room.enter(ticket)).toBeDefined();
    await page.goto(url);
    await expect.poll(() => textOf(page, "[data-field=eta]")).toMatch(/^1\d min – 2\d min$/);
  });

  it("says that the line was reset, and joins it again by itself", async () => {
    const { room, page, url } = await arrive("reset");
    await room.joinMany(2);
    await page.goto(url);
    await expectField(page, "figure", "3");
    await room.command("reset");
    await expectField(page, "figure", "1");
    await page.reload();
    await expectField(page, "reset", "The line was restarted");
    expect((await room.report()).totals.joined).toBe(4);
    await room.setRate(50);
    await expectHeading(page, "The shop");
  });

  it("keeps the countdown through a pause, and the visitor in the draw through a reset", async () => {
    const { room, page, url } = await arrive("soon");
    await page.goto(url);
    await expect.poll(async () => (await room.report()).waiting).toBe(1);
    await room.command("pause");
    await expectHeading(page, "The line is paused");
    await expectField(page, "figure", "13 days 23 hr");
    await room.command("resume");
    expect((await room.command("reset")).waiting).toBe(0);
    await expect.poll(async () => (await room.report()).waiting).toBe(1);
    await expectField(page, "reset", "The line was restarted");
    await expectHeading(page, "You’re early");
  });

  it("hears notices after a missed turn, and joins again only when asked", async () => {
    const { room, page, url, giveCookie } = await arrive("missed");
    await room.setRate(50);
    const { ticket } = await room.join();
    await expect.poll(async () => (await room.status(ticket)).state).toBe("lapsed");
    await room.setRate(0);
    await giveCookie("ticket", ticket);
    await page.goto(url);
    await expectHeading(page, "Your turn has passed");
    await room.notice("More stock at noon");
    await expectField(page, "notice", "More stock at noon");
    expect((await room.report()).totals.joined).toBe(1);
    await press(page, "Join again");
    await expectField(page, "figure", "1");
    await expectText(page, "[role=status]", "You’re in line");
  });

  it.each([true, false])("says why a join is refused, with JavaScript %s", async (hasScript) => {
    const extraHTTPHeaders = { "cf-connecting-ip": "203.0.113.9" };
    const options = { javaScriptEnabled: hasScript, extraHTTPHeaders };
    const { room, page, url } = await arrive("limited", options);
    await room.post("tickets", extraHTTPHeaders);
    await page.goto(url);
    if (!hasScript) await press(page, "Join the line");
    await expectText(page, "[role=alert]", "Too many people are joining from your network");
  });

  it("refreshes at a URL with a fragment, and rejoins after a reset, without JavaScript", async () => {
    const { room, page, url, giveCookie } = await arrive("plain", { javaScriptEnabled: false });
    const [, { ticket }] = [await room.join(), await room.join()];
    await giveCookie("ticket", ticket);
    await page.goto(url);
    await expectField(page, "figure", "2");
    await room.command("reset");
    await expectField(page, "reset", "The line was restarted");
    await room.setRate(50);
    await expectHeading(page, "The shop");
    expect(page.url()).toContain("/plain/item?size=m");
  });

  it.each(Object.keys(TEMPLATES))("fits a phone and works in the %s template", async (name) => {
    const { room, page, url } = await arrive(name, { viewport: { width: 320, height: 568 } });
    await page.goto(url);
    await expectField(page, "figure", "1");
    expect(await page.locator("head meta[name=viewport]").count()).toBe(1);
    expect(await page.evaluate("document.documentElement.scrollWidth")).toBeLessThanOrEqual(320);
    await room.setRate(50);
    await expectHeading(page, "The shop");
  });

  it("shows a changed logo after a deploy", async () => {
    const { page, url } = await arrive("documented");
    const width = () => page.locator(".sg-logo").evaluate((image) => image.naturalWidth);
    await page.goto(url);
    expect(await width()).toBe(900);
    writeFileSync(join(folder.path, "logo.svg"), logoOfWidth(50));
    await site.redeploy();
    await page.goto(`${site.url}/documented/other`);
    expect(await width()).toBe(50);
  });
});

it("has docs for every class name, field and page state that a template may style", () => {
  const source = ["styles.css", "markup.ts", "logo.ts", "view.ts"]
    .map((file) => readFileSync(packageFile(`edge-worker/page/${file}`), "utf8"))
    .join("");
  const names = [
    /(?:\.|class="[\w -]*)(sg-[a-z]+)/g,
    /field\(fields, "(\w+)"/g,
    /pageState [!=]== "(\w+)"/g,
  ];
  const used = names.flatMap((pattern) => [...source.matchAll(pattern)].map(([, name]) => name));
  const onlyInOurFrame = "sg-frame";
  expect(used.filter((name) => name !== onlyInOurFrame && !DOCS.includes(`\`${name}\``))).toEqual(
    [],
  );
});
