// The audit desk and the reports, in Chromium, after a real night's reconciliation.
import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { DAY, sale } from "../../reconcile/testing/fixture.ts";
import { tokens } from "../support/fixtures.ts";
import { startDesk } from "./support/desk.ts";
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
  await page.getByLabel("Subject").fill("T107");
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
  await expectText(page.getByRole("dialog"), /due ¥2,100 in all/);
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
  await link(page, DAY).click();
  await expectText(card(page, "Payouts"), /¥5,000 1 payment/);
  await expectText(card(page, "Files"), FILE);
  await expectUsable(page);

  for (const name of ["report.html", "cases.csv"]) {
    const [file] = await Promise.all([page.waitForEvent("download"), button(page, name).click()]);
    expect(file.suggestedFilename()).toBe(`${DAY}-${name}`);
    expect(readFileSync(await file.path(), "utf8")).toBe(fixture.report(run, name));
  }
});
