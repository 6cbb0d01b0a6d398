// Two people sign in at a real provider in Chromium, and one approves the other's decision.
import { expect, it } from "vitest";
import { runWithMismatches, startDeskWithProvider } from "./support/desk.ts";
import { button, card, expectText, expectUsable, link, useBrowser } from "./support/page.ts";

const open = useBrowser();

async function logIn(page, login) {
  await button(page, "Sign in with your account").click();
  await page.getByLabel("Login").fill(login);
  await button(page, "Log in").click();
}

it("takes a decision from one person's sign-in to another's approval", async () => {
  const { admitter, fixture, provider } = await startDeskWithProvider({
    secondApprovalAbove: 1000,
  });
  await runWithMismatches(fixture, { a: 5000 });
  const page = await open(`${admitter.url}/#/cases/1`, undefined, { otherOrigin: provider.issuer });
  const main = page.getByRole("main");
  await button(page, "Sign in with your account").click();
  await button(page, "Cancel").click();
  await expectText(page.getByRole("alert"), /sign-in was cancelled/);
  await expectUsable(page);

  await logIn(page, "first");
  await expectText(
    page.getByRole("banner"),
    /First Clerk \(first@shop.example\) · viewer, finance/,
  );
  expect(await page.context().cookies(admitter.url)).toMatchObject([
    { name: "surgegate-session", httpOnly: true, sameSite: "Strict" },
  ]);
  expect(
    await page.evaluate(() => [document.cookie, sessionStorage.length, localStorage.length]),
  ).toEqual(["", 0, 0]);

  await page.getByLabel("Pay the merchant").check();
  await page.getByLabel("Reason").fill("the platform is right");
  await button(page, "Review").click();
  await expectText(page.getByRole("dialog"), /¥5,000 will be paid.*above JPY 1,000 needs a second/);
  await button(page, "Ask for approval").click();
  await link(page, "Review decision 1").click();
  await page.reload();
  await expectText(main, /Another person must approve this/);

  // The provider remembers the first person, and must still ask who is there.
  await button(page, "Sign out").click();
  await logIn(page, "second");
  await button(page, "Approve…").click();
  await expectText(page.getByRole("dialog"), /1 case.*¥5,000 will be paid/);
  await expectUsable(page);
  await button(page, "Approve").click();
  await expectText(main, /Approved by Second Clerk/);
  await link(page, "1 · Amount mismatch").click();
  await expectText(card(page, "Trail"), /Proposed by First Clerk.*Approved by Second Clerk/);
  await fixture.run();
  expect(fixture.paid()).toEqual(["a 5000"]);
});
