// An operator runs an event from the console, in Chromium, on the whole stack. The tests share one
// stack and follow one another, and the last reads the report of all that they did.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { parse } from "csv-parse/sync";
import { execa } from "execa";
import { Redis } from "ioredis";
import { Webhook } from "standardwebhooks";
import { afterAll, beforeAll, expect, it, vi } from "vitest";
import { stringify } from "yaml";
import { startReceiver, WEBHOOK_KEY } from "../../admitter/testing/webhook-receiver.ts";
import { loadConfig } from "../../service/config/load.ts";
import { surgegateCommand } from "../../tools/programs/surgegate.ts";
import { secrets, tokens } from "../support/fixtures.ts";
import { apiOf, send } from "../support/http.ts";
import { saleRoutes, startTestStack } from "../support/stack.ts";
import {
  button,
  card,
  expectText,
  expectUsable,
  link,
  MARKUP,
  PHONE,
  useBrowser,
} from "./support/page.ts";

const yen = { currency: "JPY", budget: 1_000_000, cashback: "20%" };
const rooms = {
  sale: { admitPerSecond: { fixed: 7 }, lanes: { members: { share: "30%" } } },
  later: { schedule: { opensAt: "2099-01-01T00:00:00Z" } },
  small: { maxActive: 1 },
};
const campaigns = {
  giveaway: { ...yen, maxUnbooked: 50_000 },
  over: { ...yen, endsAt: "2020-01-01T00:00:00Z" },
  coming: { ...yen, startsAt: "2099-01-01T00:00:00Z" },
  // The day must not change during the test, so it is about noon in this zone.
  daily: { ...yen, dailyBudget: 1000, timeZone: zoneAtNoon() },
  trial: { ...yen, mode: "shadow" },
};
const settings = {
  routes: [
    ...saleRoutes,
    ...["later", "small"].map((room) => ({ path: `/${room}/*`, class: "browse", room })),
  ],
  rooms,
  campaigns,
  alerts: { webhooks: ["ops"] },
};

function zoneAtNoon() {
  const hoursWest = new Date().getUTCHours() - 12;
  return `Etc/GMT${hoursWest < 0 ? "" : "+"}${hoursWest}`;
}

const open = useBrowser();
let stack, receiver, configFile;
const panelOf = (page) => card(page, "Rate and controls");
const chooseRoom = (page, name) =>
  page.getByRole("group", { name: "Room" }).getByRole("button", { name });
const surgegate = (...args) =>
  execa(...surgegateCommand([...args, "--config", configFile, "--data", stack.dataDir]), {
    reject: false,
  });

async function buy(campaign, transactionSn, amount) {
  const purchase = { transactionSn, userId: "ann", amount };
  const post = () => stack.sidecar.post(`/v1/campaigns/${campaign}/rewards`, purchase);
  await expect.poll(async () => (await post()).body.outcome).toBe("granted");
}

beforeAll(async () => {
  receiver = await startReceiver();
  vi.stubEnv("SURGEGATE_TOKENS", secrets.SURGEGATE_TOKENS);
  vi.stubEnv("SURGEGATE_WEBHOOK_OPS", receiver.url);
  vi.stubEnv("SURGEGATE_WEBHOOK_OPS_KEY", WEBHOOK_KEY);
  stack = await startTestStack(settings);
  configFile = join(stack.dataDir, "../surgegate.yaml");
});
afterAll(async () => {
  await stack?.stop();
  receiver?.[Symbol.dispose]();
});

it("says what holds each room and campaign, and stays on the chosen room", async () => {
  const page = await open(`${stack.urls.admitter}/#/live/gone`, tokens.operator);
  await expectText(page.getByRole("main"), /There is no room “gone”/);
  expect(await button(page, "Pause").count()).toBe(0);
  await expectUsable(page);

  await chooseRoom(page, "small").click();
  await expect.poll(() => stack.visitors.enter("/small/")).toBeDefined();
  await expectText(panelOf(page), /Rate Full .* Why Full: 1 passes? .* maxActive/i);

  // The count on the button changes between the press and the release.
  await chooseRoom(page, "later").hover();
  await page.mouse.down();
  await send(stack.urls.edge, "/.surgegate/rooms/later/tickets", { method: "POST" });
  await expectText(chooseRoom(page, "later"), /later ?1/);
  await page.mouse.up();
  await expectText(panelOf(page), /Rate 0 nobody is admitted Why The room opens in [\d,]+ d/);
  await link(page, "Activity").click();
  await link(page, "Live").click();
  await expectText(page.getByRole("heading", { level: 1 }), "Room later");

  await buy("daily", "d1", 50_000);
  await expectText(
    card(page, "Budget: daily"),
    /Daily budget spent ¥999,000 left. No more rewards/,
  );
  await expectText(card(page, "Budget: over"), /Ended ¥1,000,000 unspent. Rewards ended on/);
  await expectText(card(page, "Budget: coming"), /Not started ¥1,000,000 left. Rewards start on/);
  await expectText(card(page, "Budget: trial"), /Shadow mode ¥1,000,000 left. Rewards are counted/);
  expect(await page.getByRole("main").innerText()).not.toContain("runs out");
  await expectUsable(page);
});

it("pauses a campaign, releases stranded money, and logs who did what wherever they did it", async () => {
  const page = await open(stack.urls.admitter, tokens.operator, PHONE);
  const budget = card(page, "Budget: giveaway");
  await buy("giveaway", "g1", 50_000);
  await budget.getByRole("button", { name: "Pause campaign" }).click();
  await expectText(page.getByRole("dialog"), /earn no reward.*¥990,000 stays in the budget/);
  await button(page, "Pause rewards").click();
  await expectText(budget, /Paused/);
  await stack.sidecar.post("/v1/campaigns/giveaway/resume");
  await expectText(budget, /Open/);

  // A Redis that loses its data strands what it was allowed to grant.
  const { config } = await loadConfig(stack.files);
  // Parsing throws on a missing URL, where the client would fall back to a Redis that is not ours.
  const redis = new Redis(new URL(config.redis.url).href);
  await redis.flushall().finally(() => redis.disconnect());
  await budget.getByRole("button", { name: "Release stranded" }).click();
  await page.getByLabel("Amount, in JPY").fill("999,999");
  await page.getByLabel("Reason").fill("  ");
  await button(page, "Release ¥999,999").click();
  await expectText(page.getByRole("alert"), /^Reason: must not be empty\.$/);
  await page.getByLabel("Reason").fill(MARKUP);
  await expect.poll(() => page.getByRole("alert").count()).toBe(0);
  await button(page, "Release ¥999,999").click();
  await expectText(page.getByRole("alert"), /has only JPY [\d,]+ stranded/);
  await expectUsable(page);
  await page.getByLabel("Amount, in JPY").fill("1,500");
  await button(page, "Release ¥1,500").click();
  await expect.poll(() => page.getByRole("dialog").count()).toBe(0);
  await surgegate("ledger", "release", "giveaway", "--amount", "7", "--reason", "by hand");
  await expectText(
    card(page, "Recent activity"),
    /command:\S+ released stranded money in giveaway/,
  );

  stack.save({
    ...settings,
    campaigns: { ...campaigns, over: { ...campaigns.over, budget: 2_000_000 } },
  });
  await link(page, "See all").click();
  const log = page.getByRole("table");
  await expectText(log, /A config edit changed the budget of over.*JPY 1,000,000 to JPY 2,000,000/);
  await expectText(
    log,
    /on-call released stranded money in giveaway.*JPY 1,500: <img.*local resumed the campaign giveaway.*on-call paused the campaign giveaway/,
  );
  await expectUsable(page);
});

it("lets neither the control key nor a viewer move money or mint invites", async () => {
  const body = { releaseId: "r", reason: "no" };
  for (const token of [stack.secrets.values.SURGEGATE_CONTROL_KEY, tokens.viewer]) {
    for (const path of [
      "campaigns/giveaway/releases",
      "campaigns/giveaway/resume",
      "rooms/sale/invites",
    ]) {
      expect((await apiOf(stack.urls.admitter, token).post(`/v1/${path}`, body)).status).toBe(403);
    }
  }
});

it("mints invites that work, ends the room with a message, and alerts on its line", async () => {
  const page = await open(`${stack.urls.admitter}/#/live/sale`, tokens.operator);
  await button(page, "Override rate").click();
  await page.getByLabel("Visitors a second").fill("2000000");
  await button(page, "Set the rate").click();
  await expectText(page.getByRole("alert"), /^Visitors a second: must be at most 100,000\.$/);
  await button(page, "Cancel").click();

  await button(page, "Pause").click();
  await expectText(panelOf(page), /Paused by an operator/);
  await button(page, "Invite").click();
  await page
    .getByLabel("Accounts, one a line")
    .fill("ann@shop.example\n\n bo@shop.example \nann@shop.example");
  await page.getByRole("combobox", { name: "Lane" }).selectOption("members");
  await expectUsable(page);
  await button(page, "Mint 2 links").click();
  const lines = (await page.getByRole("textbox", { name: "Links" }).inputValue()).split("\n");
  await expectUsable(page);
  await button(page, "Close").click();
  const invite = new URL(lines[1].split("\t")[1]).searchParams.get("surgegate_invite");
  const joining = { method: "POST", headers: { "Surgegate-Invite": invite } };
  const { body: member } = await send(stack.urls.edge, "/.surgegate/rooms/sale/tickets", joining);
  expect(member.lane).toBe("members");
  const { ticket } = await stack.visitors.join();
  await expectText(card(page, "Recent activity"), /on-call minted invites to sale/);

  const isAboutSale = ({ body }) => JSON.parse(body).data.room === "sale";
  await expect.poll(() => receiver.requests.some(isAboutSale)).toBe(true);
  const { body, headers } = receiver.requests.find(isAboutSale);
  expect(new Webhook(WEBHOOK_KEY).verify(body, headers).type).toBe("room.queueing");

  await button(page, "End room").click();
  await expectText(page.getByRole("dialog"), /Everyone in line \(2 now\)/);
  await page.getByLabel("Message, up to").fill("Sold out");
  await button(page, "End the room").click();
  await expectText(panelOf(page), /Rate 0 nobody is admitted Why Ended by an operator: Sold out/);
  await expect
    .poll(() => stack.visitors.status(ticket))
    .toMatchObject({ state: "ended", notice: "Sold out" });
  await expectUsable(page);
  await button(page, "Reopen room").click();
  await button(page, "Reopen").click();
  await expect.poll(() => stack.visitors.enter("/sale/", ticket)).toBeDefined();
  await expect
    .poll(async () => (await stack.admitter.get("/v1/report")).total.rooms.sale.admitted)
    .toBe(1);
});

it("tells of a rejected edit, a dead ledger, and an override that has not reached its room", async () => {
  const page = await open(`${stack.urls.admitter}/#/live/sale`, tokens.operator);
  const warnings = page.getByRole("status");
  const { configVersion } = await stack.admitter.get("/v1/status");
  const goodText = readFileSync(configFile, "utf8");
  writeFileSync(configFile, `# The second line is wrong.\nmode: enforced\n${stringify(settings)}`);
  await Promise.all([stack.parts.ledger.kill(), stack.parts.edge.kill()]);
  await expectText(
    warnings,
    `A config edit was rejected. Version ${configVersion} stays in force.`,
  );
  await expectText(warnings, /surgegate.yaml:2:7 mode: unknown value "enforced"/);
  await expectText(warnings, /The ledger is not answering. Rewards are granted only until/);

  await button(page, "Override rate").click();
  await page.getByLabel("Visitors a second").fill("3");
  await button(page, "Set the rate").click();
  await expectText(panelOf(page), /3\/s until [\d:]+ Not in force/);
  await page.clock.install();
  await button(page, "Pause").click();
  await expectText(page.getByRole("alert"), /The room did not confirm it/);
  await expectUsable(page);

  writeFileSync(configFile, goodText);
  await stack.parts.edge.start();
  await expectText(panelOf(page), /3\/s until [\d:]+ In force/);
  await expect
    .poll(async () => {
      await page.clock.fastForward(10_000);
      return page.getByRole("alert").count();
    })
    .toBe(0);
  await expect.poll(() => warnings.innerText()).not.toContain("rejected");
});

it("reports the event after a restart, in the console and from the command", async () => {
  await stack.parts.admitter.stop();
  const out = join(stack.dataDir, "../report");
  const stopped = await surgegate(
    "report",
    "--out",
    out,
    "--from",
    "1h",
    "--time-zone",
    "Asia/Tokyo",
  );
  expect(stopped.stderr).toContain("No admitter answers");
  const rows = parse(readFileSync(join(out, "event-report.csv")), { bom: true, columns: true });
  const sum = (column) => rows.reduce((total, row) => total + Number(row[column]), 0);
  expect(
    ["room.sale.arrivals", "room.sale.lane.members.joined", "campaign.giveaway.spent"].map(sum),
  ).toEqual([2, 1, 10_000]);

  await stack.parts.admitter.start();
  const page = await open(`${stack.urls.admitter}/#/event`, tokens.viewer);
  await expectText(
    card(page, "Room sale"),
    /Arrivals 2 Admissions 1 .* Median wait \d+ s .* members .* Paused/,
  );
  await expectText(card(page, "Campaign giveaway"), /Spent ¥10,000/);
  await expectText(card(page, "Operators’ actions"), /on-call ended sale Sold out Done/);
  await expectUsable(page);
  await page.setViewportSize(PHONE.viewport);
  await expectUsable(page);

  const [download] = await Promise.all([
    page.waitForEvent("download"),
    button(page, "Download HTML").click(),
  ]);
  const file = join(out, "downloaded.html");
  await download.saveAs(file);
  const saved = await open(pathToFileURL(file).href);
  await expectText(saved.getByRole("main"), `JPY 1,500: ${MARKUP}`);
  await expectUsable(saved);
  await saved.setViewportSize(PHONE.viewport);
  await expectUsable(saved);

  const logs = readFileSync(join(stack.dataDir, "logs/admitter.log"), "utf8");
  expect(logs).toContain("room.queueing");
  expect(logs).not.toMatch(/secret-path|surgegate_invite/);
});
