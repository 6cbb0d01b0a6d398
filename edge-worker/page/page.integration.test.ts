import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { accessibilityFaults, launchChromium } from "../../test/support/chromium.ts";
import { scratchFolder } from "../../test/support/fixtures.ts";
import { startOrigin, startSite } from "../testing/site.ts";

const MARKUP = `</script><img src=x onerror="document.title='run'">{{line}}$&`;
const HEADINGS = { en: "You’re in line", ja: "順番にご案内しています" };
const journeys = ["socket", "events", "status"].flatMap((transport) =>
  Object.keys(HEADINGS).map((language) => ({
    transport,
    language,
    name: `${transport}-${language}`,
  })),
);

let browser, site, folder, cloudflare;
beforeAll(async () => {
  folder = scratchFolder();
  writeFileSync(
    join(folder.path, "logo.svg"),
    '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40"/>',
  );
  writeFileSync(
    join(folder.path, "page.html"),
    "<!doctype html><h2>Our own {{ title }}</h2>{{line}}",
  );
  const plain = [...journeys.map(({ name }) => name), "tabs", "form", "blocked", "axe"];
  const rooms = {
    ...Object.fromEntries(plain.map((name) => [name, {}])),
    branded: {
      page: {
        title: MARKUP,
        logo: "logo.svg",
        colors: { accent: "#ff0", background: "#123" },
        texts: { en: { waitingMessage: MARKUP } },
      },
    },
    own: { page: { title: "sale", template: "page.html" } },
    soon: { schedule: { opensAt: new Date(Date.now() + 3_600_000).toISOString() } },
    missed: { claimWindow: "1s" },
    checked: { turnstile: { siteKey: "site-key" } },
  };
  const verdict = { success: true, hostname: "127.0.0.1", action: "surgegate-join" };
  cloudflare = await startOrigin({
    siteverify: (_, response) => response.end(JSON.stringify(verdict)),
  });
  const env = {
    SURGEGATE_TURNSTILE_SECRET: "secret",
    SURGEGATE_TURNSTILE_URL: `${cloudflare.url}/siteverify`,
  };
  [browser, site] = await Promise.all([
    launchChromium(),
    startSite({ rooms }, { env, directory: folder.path }),
  ]);
});
afterAll(async () => {
  await Promise.all([browser.close(), site.stop(), cloudflare.stop()]);
  folder.remove();
});

/** A phone, at a room whose line stands still with two people in it. */
async function arrive(name, options = {}) {
  const room = site.room(name);
  await room.setRate(0);
  await room.joinMany(2);
  const context = await browser.newContext({ viewport: { width: 320, height: 568 }, ...options });
  onTestFinished(() => context.close());
  context.setDefaultTimeout(60_000);
  const page = await context.newPage();
  return { room, context, page, url: `${site.url}/${name}/item?size=m#reviews` };
}

const textOf = (page, selector) =>
  page
    .locator(selector)
    .textContent()
    .catch(() => "");
const expectField = (page, name, text) =>
  expect.poll(() => textOf(page, `[data-field=${name}]`)).toBe(text);
const expectHeading = (page, text) => expect.poll(() => textOf(page, "h1")).toBe(text);

it.each(journeys)(
  "takes a visitor to the shop over $transport in $language",
  async ({ name, transport, language }) => {
    const { room, page, url } = await arrive(name, { locale: language });
    const requested = [];
    page.on("request", (request) => requested.push(request.url()));
    page.on("websocket", (socket) => requested.push(socket.url().replace("ws", "http")));
    if (transport !== "socket") await page.addInitScript("delete window.WebSocket");
    if (transport === "status") await page.route("**/events", (route) => route.abort());

    const response = await page.goto(url);
    expect((await response.body()).length).toBeLessThan(20_000);
    await expectHeading(page, HEADINGS[language]);
    await expectField(page, "figure", "3");
    const lastLive = transport === "socket" ? "socket" : "events";
    await expect.poll(() => requested).toContain(site.url + room.path(lastLive));
    await room.notice("Nearly there");
    await expectField(page, "notice", "Nearly there");
    expect(requested.at(-1)).toBe(site.url + room.path(transport));

    await room.setRate(50);
    await expectHeading(page, "The shop");
    expect(page.url()).toBe(url);
    expect(requested.filter((it) => !it.startsWith(site.url))).toEqual([]);
    expect((await room.report()).totals).toMatchObject({ joined: 3, admitted: 1, walkedIn: 0 });
  },
);

it("keeps one place through two tabs, a refresh, a lost network and a redeploy", async () => {
  const { room, context, page, url } = await arrive("tabs");
  const tabs = [page, await context.newPage()];
  await Promise.all(tabs.map((tab) => tab.goto(url)));
  for (const tab of tabs) await expectField(tab, "figure", "3");
  await page.reload();

  await context.setOffline(true);
  await site.redeploy();
  await page.getByText("Reconnecting…").waitFor();
  await context.setOffline(false);
  await room.setRate(50);
  for (const tab of tabs) await expectHeading(tab, "The shop");
  expect((await room.report()).totals).toMatchObject({ joined: 3, admitted: 1, walkedIn: 0 });
});

it("works without JavaScript", async () => {
  const { room, page, url } = await arrive("form", { javaScriptEnabled: false });
  await page.goto(url);
  await page.getByRole("button", { name: "Join the line" }).click();
  await expectField(page, "figure", "3");
  await room.setRate(50);
  await expectHeading(page, "The shop");
  expect(page.url()).toContain("/form/item?size=m");
});

it("says so when cookies are blocked, and takes no place", async () => {
  const { room, page, url } = await arrive("blocked");
  await page.route("**/item*", async (route) => {
    const response = await fetch(url, { headers: { accept: "text/html" } });
    const headers = [...response.headers].filter(([name]) => name !== "set-cookie");
    await route.fulfill({
      status: 429,
      headers: Object.fromEntries(headers),
      body: await response.text(),
    });
  });
  await page.goto(url);
  await expectHeading(page, "Please allow cookies");
  expect((await room.report()).totals.joined).toBe(2);
});

it("counts down to an opening", async () => {
  const { page, url } = await arrive("soon");
  await page.goto(url);
  await expectHeading(page, "You’re early");
  const first = await textOf(page, "[data-field=figure]");
  expect(first).toMatch(/^\d\d:\d\d$/);
  await expect.poll(async () => (await textOf(page, "[data-field=figure]")) < first).toBe(true);
});

it("joins with the token of a mock Turnstile widget", async () => {
  const { page, url } = await arrive("checked");
  const widget = `turnstile = {
    render(parent, { sitekey, action, callback }) {
      parent.innerHTML = "<input type=checkbox>";
      parent.onclick = () => callback(sitekey + action);
    },
    remove() {},
  }`;
  await page.route("https://challenges.cloudflare.com/**", (route) =>
    route.fulfill({ contentType: "text/javascript", body: widget }),
  );
  await page.goto(url);
  await page.getByRole("checkbox").click();
  await expectField(page, "figure", "1");
  expect(cloudflare.seen).toHaveLength(1);
});

it("says that the Turnstile widget cannot load", async () => {
  const { page, url } = await arrive("checked");
  await page.route("https://challenges.cloudflare.com/**", (route) => route.abort());
  await page.goto(url);
  await expect.poll(() => textOf(page, "[role=alert]")).toContain("The security check didn’t");
});

describe("an operator's page", () => {
  it("shows texts, notices and the URL as text, with the logo and readable colours", async () => {
    const { room, page } = await arrive("branded");
    await room.notice(MARKUP);
    await page.goto(`${site.url}/branded/x?q=${MARKUP}`);
    await expectField(page, "message", MARKUP);
    await page.reload();
    for (const field of ["message", "notice"]) await expectField(page, field, MARKUP);
    expect(await page.title()).toBe(MARKUP);
    expect(
      await page.locator("img[src]").evaluateAll((images) => images.map((it) => it.naturalWidth)),
    ).toEqual([40]);
    expect(await page.locator("header").evaluate((it) => getComputedStyle(it).color)).toBe(
      "rgb(255, 255, 255)",
    );
    expect((await site.get(`/branded/x?q="><b>`, { accept: "text/html" })).body).not.toContain(
      "<b>",
    );
  });

  it("may be a whole template", async () => {
    const { room, page, url } = await arrive("own");
    await page.goto(url);
    expect(await textOf(page, "h2")).toBe("Our own sale");
    await expectField(page, "figure", "3");
    await room.setRate(50);
    await expectHeading(page, "The shop");
  });
});

it("has nothing for axe to find, and fits a small phone, in light and dark", async () => {
  const { room, page, url } = await arrive("axe", { locale: "ja" });
  await room.setRate(0.001, { campaignClosed: true });
  await room.notice("x".repeat(500));
  await page.goto(url);
  for (const [pageState, action] of [
    ["waiting", "resume"],
    ["paused", "pause"],
    ["waiting", "resume"],
    ["waiting", "reset"],
  ]) {
    await room.command(action);
    await page.locator(`[data-scene=${pageState}]`).waitFor();
    if (action === "reset") await page.locator("[data-field=reset]").waitFor();
    for (const colorScheme of ["light", "dark"]) {
      await page.emulateMedia({ colorScheme });
      expect(await accessibilityFaults(page)).toEqual([]);
    }
    expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(320);
  }
});

it("has nothing for axe to find after a missed turn, with a form that cannot be kept", async () => {
  const { room, context, page, url } = await arrive("missed");
  await room.setRate(50);
  const { ticket } = await room.join();
  await expect.poll(async () => (await room.status(ticket)).state).toBe("lapsed");
  await room.setRate(0);
  await context.addCookies([{ name: "surgegate_ticket_missed", value: ticket, url: site.url }]);
  await page.goto(`${site.url}/home`);
  await page.setContent(
    `<form method="post" action="${url}">
    <input type="hidden" name="text" value="${"x".repeat(600_000)}"><button>Send</button></form>`,
  );
  await page.getByRole("button").click();
  await page.locator("[data-scene=lapsed] .sg-back").waitFor();
  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme });
    expect(await accessibilityFaults(page)).toEqual([]);
  }
});
