import { expect, it, onTestFinished } from "vitest";
import { seedRewards } from "../../budget/ledger/testing/seed-books.ts";
import { writeTwoDays } from "../../tools/sample-payments/two-days.ts";
import { accessibilityFaults, launchChromium } from "../../test/support/chromium.ts";
import { DAY, reconcileFixture } from "../testing/fixture.ts";

it("shows a night's charts and cases on a phone, light and dark, with no request and no axe fault", async () => {
  const fixture = reconcileFixture();
  const days = await writeTwoDays(fixture.folder, 1, DAY, 200);
  fixture.input = days.config;
  await fixture.withBooks((books, config) =>
    seedRewards(books, "giveaway", config.campaigns.giveaway, days.first.rewards),
  );
  const run = await fixture.run();

  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const page = await (
    await browser.newContext({ viewport: { width: 375, height: 700 } })
  ).newPage();
  const requests = [];
  page.on("request", (request) => requests.push(request.url()));
  await page.setContent(fixture.report(run, "report.html"));

  expect(await page.locator("section", { hasText: "Open cases" }).locator("tr").count()).toBe(
    run.cases.open + 1,
  );
  expect(await page.locator(".bars dt").allTextContents()).toContain("dropped acknowledgement");
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);
  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme });
    expect(await accessibilityFaults(page)).toEqual([]);
  }
  expect(requests).toEqual([]);
});
