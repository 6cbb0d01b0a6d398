// An event on one running stack, as its operator runs it and as its visitors' browsers show it.
import { decodeJwt } from "jose";
import { afterAll, beforeAll, expect, it, onTestFinished } from "vitest";
import { startBackend } from "../support/backend.ts";
import { accessibilityFaults, launchChromium } from "../support/chromium.ts";
import { surgegate } from "../support/cli.ts";
import { send } from "../support/http.ts";
import { startTestStack } from "../support/stack.ts";

const inMinutes = (minutes) => new Date(Date.now() + minutes * 60_000).toISOString();
const notYetOpen = { schedule: { opensAt: inMinutes(50) } };
const rooms = {
  sold: notYetOpen,
  moved: notYetOpen,
  staff: notYetOpen,
  texts: notYetOpen,
  open: {},
};
const routes = Object.keys(rooms).map((room) => ({ path: `/${room}/*`, class: "browse", room }));

let backend, stack, browser;
beforeAll(async () => {
  backend = await startBackend();
  [stack, browser] = await Promise.all([
    startTestStack({ backend: backend.url, routes, rooms }),
    launchChromium(),
  ]);
});
afterAll(async () => {
  await Promise.all([browser.close(), stack.stop()]);
  backend.stop();
});

function edit(name, room) {
  rooms[name] = room;
  stack.save({ backend: backend.url, routes, rooms });
}

const command = (...args) =>
  surgegate([...args, "--config", stack.files.config, "--data", stack.dataDir]);
const roomStatus = (name) => stack.admitter.get(`/v1/rooms/${name}`);
const visit = (path, headers = {}) => send(stack.urls.edge, path, { headers });

/** A phone that has joined the line, and is following it by `transport`. */
async function waitIn(room, { transport = "socket", locale = "en" } = {}) {
  const context = await browser.newContext({ viewport: { width: 320, height: 568 }, locale });
  onTestFinished(() => context.close());
  context.setDefaultTimeout(60_000);
  const page = await context.newPage();
  if (transport !== "socket") await page.addInitScript("delete window.WebSocket");
  if (transport === "poll") await page.route("**/events", (route) => route.abort());
  const isFollowing = (request) =>
    transport === "poll" ? "prefer" in request.headers() : request.url().endsWith("/events");
  const following =
    transport === "socket" ? page.waitForEvent("websocket") : page.waitForRequest(isFollowing);
  await page.goto(`${stack.urls.edge}/${room}/item`);
  await following;
  const text = (field) => page.locator(`[data-field=${field}]`).textContent();
  return { page, shows: (field) => expect.poll(() => text(field)) };
}

it("shows an end to visitors on every transport, and takes them back in line on resume", async () => {
  const transports = ["socket", "events", "poll"];
  const visitors = await Promise.all(transports.map((transport) => waitIn("sold", { transport })));
  const { stdout } = await command("room", "end", "sold", "--message", "Sold out");
  expect(stdout).toBe("Room sold: ended, 3 waiting, 0 a second (ended by an operator: Sold out)");
  for (const { shows } of visitors) {
    await shows("heading").toBe("This event has ended");
    await shows("notice").toBe("Sold out");
  }
  expect((await visit("/sold/item")).body).toMatchObject({ state: "ended", notice: "Sold out" });
  const { actions } = await stack.admitter.get("/v1/actions");
  expect(actions[0]).toMatchObject({ action: "end", room: "sold", detail: "Sold out" });

  await command("room", "resume", "sold");
  await visitors[0].shows("heading").toBe("You’re early");
  expect(await roomStatus("sold")).toMatchObject({ heldBy: "early", endMessage: null, waiting: 3 });
});

it("moves an opening with one edit, and countdowns follow", async () => {
  const visitors = await Promise.all(
    ["socket", "poll"].map((transport) => waitIn("moved", { transport })),
  );
  const opensAt = inMinutes(119);
  edit("moved", { schedule: { opensAt } });
  for (const { shows } of visitors) await shows("figure").toMatch(/^1:5\d:\d\d$/);
  expect((await roomStatus("moved")).reason).toBe(`not open yet: it opens at ${opensAt}`);
  const { tiers } = JSON.parse((await command("status", "--json")).stdout);
  expect(tiers.filter(({ tier, action }) => tier.startsWith("worker") && action)).toEqual([]);

  edit("moved", {});
  for (const { page } of visitors) await page.locator("#surgegate").waitFor({ state: "detached" });
});

it("lays Arabic out from right to left, and shows edited texts on an open page", async () => {
  const { page, shows } = await waitIn("texts", { locale: "ar-EG" });
  await shows("heading").toBe("لم نبدأ بعد");
  expect(await page.evaluate("getComputedStyle(document.querySelector('h1')).direction")).toBe(
    "rtl",
  );
  expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(320);
  expect(await accessibilityFaults(page)).toEqual([]);

  // The new opening makes the Worker send a status at once.
  const texts = { ar: { earlyHeading: "قريبًا" } };
  edit("texts", { schedule: { opensAt: inMinutes(40) }, page: { texts } });
  await shows("heading").toBe("قريبًا");
});

it("takes bypass, passTtl and maxActive live, and keeps them when the admitter stops", async () => {
  const staff = () => visit("/staff/item", { "cf-connecting-ip": "203.0.113.7" });
  expect((await staff()).status).toBe(429);
  edit("staff", { ...notYetOpen, bypass: { addresses: ["203.0.113.0/24"] } });
  edit("open", { passTtl: "7m", maxActive: 1 });
  await expect.poll(async () => (await staff()).status).toBe(200);
  await expect.poll(async () => (await roomStatus("open")).active).toBe(0);
  const { iat, exp } = decodeJwt((await visit("/open/item")).headers["surgegate-pass"]);
  expect(exp - iat).toBe(420);
  expect(await roomStatus("open")).toMatchObject({
    heldBy: "full",
    reason: expect.stringMatching(/^full/),
  });

  await stack.parts.admitter.stop();
  await stack.parts.edge.stop();
  await stack.parts.edge.start();
  expect((await staff()).status).toBe(200);
  expect((await visit("/open/item")).status).toBe(429);
});
