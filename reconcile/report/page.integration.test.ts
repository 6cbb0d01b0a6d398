import { expect, it, onTestFinished } from "vitest";
import { seedRewards } from "../../budget/ledger/testing/seed-books.ts";
import { writeTwoNights } from "../../tools/sample-payments/two-nights.ts";
import { accessibilityFaults, launchChromium } from "../../test/support/chromium.ts";
import { DAY, openOffice } from "../testing/office.ts";

it("shows a night's charts and cases on a phone, light and dark, with no request and no axe fault", async () => {
  const office = openOffice();
  const nights = await writeTwoNights(office.folder, 1, DAY, 200);
  office.input = nights.config;
  await office.withBooks((books, config) =>
    seedRewards(books, "giveaway", config.campaigns.giveaway, nights.first.rewards),
  );
  const run = await office.run();

  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const page = await (
    await browser.newContext({ viewport: { width: 375, height: 700 } })
  ).newPage();
  const requests = [];
  page.on("request", (request) => requests.push(request.url()));
  await page.setContent(office.report(run, "report.html"));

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
