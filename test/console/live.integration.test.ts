// The night of a campaign, in Chromium, on the whole stack.
import { afterAll, beforeAll, expect, it, vi } from "vitest";
import { secrets, tokens } from "../support/fixtures.ts";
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

const open = useBrowser();
let stack;
const room = () => stack.admitter.get("/v1/rooms/sale");

beforeAll(async () => {
  vi.stubEnv("SURGEGATE_TOKENS", secrets.SURGEGATE_TOKENS);
  stack = await startTestStack({
    routes: saleRoutes,
    rooms: { sale: { campaign: "giveaway", admitPerSecond: { fixed: 7 } } },
    targets: { latencyP99: "1s" },
    campaigns: { giveaway: { currency: "JPY", budget: 1_000_000, cashback: "20%" } },
  });
});
afterAll(() => stack?.stop());

it("shows each route against its normal time", async () => {
  const page = await open(stack.urls.admitter, tokens.viewer);
  await expect
    .poll(async () => {
      await (await fetch(`${stack.urls.edge}/pay/status`)).text();
      return card(page, "Routes").innerText();
    })
    .toMatch(/\/pay\/\*\s+(Normal|[\d.]+ × normal)\s+[\d.,]+\sm?s\s+[\d.,]+\sm?s/);
});

it("shows the rate, the backend, the fleet and the budget as they change", async () => {
  const page = await open(stack.urls.admitter, tokens.viewer);
  await expectText(card(page, "Rate and controls"), /7 visitors a second Why The config fixes/);
  await expectText(card(page, "Envoy fleet"), /1 of 1 reporting/);
  await expectText(card(page, "shop-cpu"), /\d% limit 65%/);
  await expectText(card(page, "Budget: giveaway"), /¥1,000,000 left, and nothing is being spent/);
  await expectText(card(page, "Budget: giveaway"), /Reward 20% back/);

  const purchase = { transactionSn: "t1", userId: "ann", amount: 50_000 };
  const buy = () => stack.sidecar.post("/v1/campaigns/giveaway/rewards", purchase);
  await expect.poll(async () => (await buy()).body.outcome).toBe("granted");
  await expectText(card(page, "Budget: giveaway"), /¥990,000 left, runs out in \d/);

  await expect
    .poll(async () => {
      await stack.visitors.enter("/sale/");
      return card(page, "P99 latency").innerText();
    })
    .toMatch(/\d ms\s+target \d/);

  // The pointer reads a chart's own data.
  const chart = card(page, "Budget: giveaway").getByRole("img");
  const { width, height } = await chart.boundingBox();
  await chart.hover({ position: { x: width - 4, y: height / 2 } });
  await expectText(card(page, "Budget: giveaway"), /Left ¥990,000/);
  await expectUsable(page);
});

it("lets an operator run the room from a phone, and logs each step", async () => {
  const page = await open(stack.urls.admitter, tokens.operator, PHONE);
  const panel = card(page, "Rate and controls");
  await button(page, "Pause").click();
  await expectText(panel, /Paused by an operator/);
  await button(page, "Resume").dispatchEvent("click", { detail: 2 });
  const [{ ticket }] = await Promise.all([1, 2, 3].map(() => stack.visitors.join()));
  await expectText(card(page, "In line"), /^In line 3 /);

  await button(page, "Post notice").click();
  await page.getByLabel("Notice, up to").fill(MARKUP);
  await button(page, "Post").click();
  await expectText(panel, `Notice ${MARKUP}`);
  await expect.poll(async () => (await stack.visitors.status(ticket)).notice).toBe(MARKUP);

  await button(page, "Override rate").click();
  await page.getByLabel("Visitors a second").fill("2.5");
  await page.getByLabel("For how long").selectOption("15 min");
  await button(page, "Set the rate").click();
  await expectText(panel, /Override 2.5\/s until/);
  await expectUsable(page);

  await button(page, "Reset line").click();
  await page.getByLabel("Type the room’s name").fill("yes");
  await button(page, "Void every ticket").click();
  await expectText(page.getByRole("dialog"), /\(3 now\).*Type “sale” to confirm/);
  await expectUsable(page);
  expect((await room()).waiting).toBe(3);
  await page.getByLabel("Type the room’s name").fill("sale");
  await button(page, "Void every ticket").click();
  await expectText(card(page, "In line"), /^In line 0 /);

  await button(page, "Resume").click();
  await expectText(panel, /2.5 visitors a second Why Set by on-call until/);
  await button(page, "End override").click();
  await expectText(panel, /7 visitors a second/);
  await button(page, "Take down").click();
  await expect.poll(room).toMatchObject({ state: "open", notice: null, override: null });

  await link(page, "See all").click();
  await expect
    .poll(() => page.locator("td[data-title='Who did what']").allTextContents())
    .toEqual([
      "on-call took down the notice in sale",
      "on-call ended the override of sale",
      "on-call resumed sale",
      "on-call reset the line of sale",
      "on-call overrode the rate of sale",
      "on-call posted a notice in sale",
      "on-call paused sale",
    ]);
  await expectText(page.getByRole("table"), "2.5 a second for 900 s");
  await expectText(page.getByRole("table"), MARKUP);
  await expectUsable(page);
});

it("says that its figures are old while the admitter is down, then carries on", async () => {
  const page = await open(stack.urls.admitter, tokens.operator);
  await expectText(page.getByRole("banner"), /Up to date/);
  await stack.parts.admitter.kill();
  await expectText(page.getByRole("banner"), /Stale \d+ s/);
  await expectText(page.getByRole("main"), /These figures are from \d\d:.* does not answer/);
  await button(page, "Pause").click();
  await expectText(card(page, "Rate and controls"), /may or may not have been done/);
  await expectUsable(page);

  await stack.parts.admitter.start();
  await expectText(page.getByRole("banner"), /Up to date/);
  await expectText(card(page, "Envoy fleet"), /1 of 1 reporting/);
});

it("names each part that has died, and shows no figure of it as current", async () => {
  const page = await open(stack.urls.admitter, tokens.operator, { colorScheme: "dark" });
  await expectText(card(page, "Budget: giveaway"), /Open/);
  await Promise.all(["edge", "envoy", "shop", "sidecar"].map((name) => stack.parts[name].stop()));

  const warnings = page.getByRole("status");
  await expectText(warnings, /Room sale is not answering/);
  await expectText(warnings, /Signal shop-cpu has no data/);
  await expectText(warnings, /The budget of giveaway is not known/);
  await expectText(warnings, /No Envoy is reporting/);
  await expectText(card(page, "In line"), /– 0 when the room last answered/);
  await expectText(card(page, "P99 latency"), /No data – no Envoy is reporting/);
  await expectText(card(page, "Budget: giveaway"), /Old figures ¥[\d,]+ left at \d\d:/);
  await expectText(card(page, "Envoy fleet"), /0 of 1 reporting.*Silent \d/);

  await button(page, "Pause").click();
  await expectText(card(page, "Rate and controls"), /The room did not confirm it/);
  await expectText(card(page, "Recent activity"), /on-call paused sale Not confirmed/);
  await expectUsable(page);
});
