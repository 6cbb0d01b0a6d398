// The audit desk and the reports, in Chromium, after a real night's reconciliation.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { DAY, sale } from "../../reconcile/testing/fixture.ts";
import { tokens } from "../support/fixtures.ts";
import { runWithMismatches, startDesk } from "./support/desk.ts";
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
const FILE = "<i>&late.csv";

/** One sale matches, and 52 have other amounts in the merchant's journal. */
async function reconciledNight() {
  const desk = await startDesk();
  const ids = Array.from({ length: 52 }, (_, index) => `T${100 + index}`);
  desk.fixture.platform([sale("good", 5000), ...ids.map((id) => sale(id, 1200))]);
  desk.fixture.journal([sale("good", 5000), ...ids.map((id) => sale(id, 2100))], DAY);
  desk.fixture.write(`pos/other/${FILE}`, "nothing,useful\n1,2\n");
  return { ...desk, run: await desk.fixture.run() };
}

it("finds a case, shows its evidence, and resolves it under the token's name", async () => {
  const { admitter, fixture, stopDesk } = await reconciledNight();
  const page = await open(`${admitter.url}/#/cases`, tokens.finance);
  const main = page.getByRole("main");
  await expectText(main, FILE);
  await expectUsable(page);
  await page.getByLabel("Class").selectOption("Amount mismatch");
  await expectText(main, /52 cases/);
  await button(page, "Next").click();
  await expect.poll(() => link(page, "Amount mismatch").count()).toBe(2);
  await page.getByLabel("Id", { exact: true }).fill("t107");
  await expectText(main, /1 case .*T107/);
  await link(page, "Amount mismatch").click();
  await expectText(card(page, "Platform"), /¥1,200.*platform\/1001.csv, line 10/);
  await expectText(card(page, "Merchant"), /¥2,100/);
  await expectText(card(page, "Bank"), /No record/);

  await page.getByLabel("Pay the merchant").check();
  await page.getByLabel("All that the merchant is due").fill("2.100");
  await page.getByLabel("Reason").fill(MARKUP);
  await button(page, "Review").click();
  await expectText(page.getByRole("alert"), /Write the amount in JPY like 1200/);
  await expectUsable(page);
  await page.getByLabel("All that the merchant is due").fill("2,100");
  await button(page, "Review").click();
  await expectText(page.getByRole("dialog"), /¥2,100 will be paid to merchants/);
  expect(await fixture.cases("resolved")).toEqual([]);

  await button(page, "Resolve").click();
  await expectText(card(page, "Trail"), /Resolved by accounts · Pay the merchant · ¥2,100/);
  await expectText(card(page, "Trail"), MARKUP);
  const [{ subject, trail }] = await fixture.cases("resolved");
  expect([subject, trail.at(-1)]).toMatchObject(["T107", { actor: "accounts", amount: 2100 }]);

  await link(page, "All cases").click();
  await expectText(main, /No cases match/);
  await stopDesk();
  await expectText(main, /As of \d\d:.*Cannot reach the audit desk/);
});

it("shows an earlier dismissal, and pays that sale only after a tick", async () => {
  const { admitter, fixture } = await startDesk();
  fixture.platform([sale("a", 1200)]);
  fixture.journal([sale("a", 900)]);
  await fixture.run();
  await fixture.resolve("a", "dismiss", undefined, { reason: "paid by hand" });
  fixture.journal([sale("a", 1200)]);
  await fixture.run();

  const page = await open(`${admitter.url}/#/cases/2`, tokens.finance);
  await expectText(card(page, "Duplicate"), /Paid out so far ¥0/);
  await expectText(
    card(page, "Decisions in its other cases"),
    /kei · Dismiss.*case 1.*paid by hand/,
  );
  await page.getByLabel("Pay the merchant").check();
  await page.getByLabel("Reason").fill("the transfer by hand bounced");
  await button(page, "Review").click();
  expect(await page.getByRole("dialog").count()).toBe(0);
  await expectUsable(page);

  await page.getByLabel("An earlier case of this payment was dismissed").check();
  await button(page, "Review").click();
  await button(page, "Resolve").click();
  await expectText(card(page, "Trail"), /overrides an earlier dismissal/);
});

it("shows a night's report on a phone, and downloads its files whole", async () => {
  const { admitter, fixture, run } = await reconciledNight();
  const page = await open(`${admitter.url}/#/reports`, tokens.finance, PHONE);
  await expectText(card(page, "Runs"), /None is scheduled.*¥5,000/);
  await expectUsable(page);
  await link(page, `${DAY} · run 1`).click();
  await expectText(card(page, "Payouts"), /¥5,000 1 payment/);
  await expectText(card(page, "Files"), FILE);
  await expectUsable(page);

  for (const name of ["report.html", "cases.csv", "files.csv"]) {
    const [file] = await Promise.all([page.waitForEvent("download"), button(page, name).click()]);
    expect(file.suggestedFilename()).toBe(`${DAY}-run-1-${name}`);
    expect(readFileSync(await file.path(), "utf8")).toBe(fixture.report(run, name));
  }
});

const dialog = (page) => page.getByRole("dialog");

async function choose(page, decision) {
  await page.getByLabel(decision).check();
  await page.getByLabel("Reason").fill("checked with the shop");
  await button(page, "Review").click();
}

it("resolves ticked cases and then all that match, and keeps its place in the list", async () => {
  const { admitter, fixture } = await startDesk();
  const amounts = Array.from({ length: 230 }, (_, index) => [
    `T${100 + index}`,
    index < 200 ? 1000 : 50,
  ]);
  await runWithMismatches(fixture, Object.fromEntries(amounts));
  const page = await open(`${admitter.url}/#/cases`, tokens.finance);
  const main = page.getByRole("main");
  await page.getByLabel("Amount from").fill("1,000");
  await expectText(main, /200 cases/);
  await page.getByLabel("Select case 1", { exact: true }).check();
  await button(page, "Next").click();
  await page.getByLabel("Select case 60").check();
  await button(page, "Decide…").click();
  await choose(page, "Dismiss");
  await expectText(dialog(page), /Resolve 2 cases\?.*No money will move. ¥2,000 stays unpaid/);
  await expectUsable(page);
  await button(page, "Resolve").click();
  await expectText(main, /51–100 of 198/);

  await link(page, "101 · Amount mismatch").click();
  await choose(page, "Credit the customer");
  await expectText(dialog(page), /¥1,000 will be credited to customers/);
  await button(page, "Resolve").click();
  await expectText(card(page, "Trail"), /Resolved by accounts/);
  await link(page, "All cases").click();
  await expectText(main, /51–100 of 197/);
  await expect.poll(() => page.evaluate(() => scrollY)).toBeGreaterThan(0);

  await page.getByLabel("Select this page").check();
  await button(page, "Select all 197 that match").click();
  await button(page, "Decide…").click();
  await choose(page, "Pay the merchant");
  await expectText(dialog(page), /Resolve 197 cases\?.*¥197,000 will be paid to merchants/);
  await button(page, "Resolve").click();
  await expectText(main, /No cases match/);

  const run = await fixture.run();
  await page.goto(`${admitter.url}/#/reports/2`);
  await expectText(card(page, "Earlier decisions carried out"), /Paid by decision 197 ¥197,000/);
  await expectText(card(page, "Records by class"), /Amount mismatch 30 /);

  await link(page, "By merchant").click();
  await link(page, "shop").click();
  await expectText(main, /Sales \(197\) ¥197,000.*Paid ¥197,000.*1–50 of 197/);
  await expectUsable(page);
  for (const name of run.payout.files) {
    const [file] = await Promise.all([page.waitForEvent("download"), button(page, name).click()]);
    expect(readFileSync(await file.path())).toEqual(readFileSync(join(fixture.payoutFolder, name)));
  }
  await link(page, "All payouts").click();
  await page.getByLabel("Or find a payment").fill("t299");
  await link(page, `To shop for ${DAY}, run 2`).click();
  await expectText(card(page, "Sales and refunds"), /T299 Sale.*Case 200 ¥1,000/);
});

it("says who won a race, and what was recorded when the answer is lost", async () => {
  const { admitter, fixture } = await startDesk();
  await runWithMismatches(fixture, { a: 1200, b: 500 });
  const page = await open(`${admitter.url}/#/cases/1`, tokens.finance, PHONE);
  const main = page.getByRole("main");
  await choose(page, "Pay the merchant");
  await dialog(page).waitFor();
  await fixture.resolve("a", "dismiss");
  await button(page, "Resolve").click();
  await expectText(
    main,
    /Your decision was not recorded.*kei decided to dismiss it.*checked by phone/,
  );

  await page.goto(`${admitter.url}/#/cases/2`);
  await expectText(page.getByRole("heading", { level: 1 }), "Case 2");
  await choose(page, "Pay the merchant");
  await page.route("**/v1/audit/resolutions", (route) => route.abort(), { times: 1 });
  await button(page, "Resolve").click();
  await expectText(page.getByRole("alert"), /has not recorded this/);

  const loseAnswer = (route) => route.fetch().then(() => route.abort());
  await page.route("**/v1/audit/resolutions", loseAnswer, { times: 1 });
  await page.route("**/v1/audit/resolutions?*", (route) => route.abort(), { times: 1 });
  await button(page, "Resolve").click();
  await expectText(
    main,
    /Recorded\. Pay the merchant: 1 case, decided by accounts\. ¥500 will be paid/,
  );
  await expectUsable(page);
});
