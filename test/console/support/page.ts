// Driving the console in Chromium, as its users do.
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { accessibilityFaults, launchChromium } from "../../support/chromium.ts";

export const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, colorScheme: "dark" };
export const MARKUP = `<img src=x onerror="alert(1)"> & <b>全額</b>`;

export async function signIn(page, token) {
  await page.getByLabel("Token").fill(token);
  await button(page, "Sign in").click();
}

/** Gives a function that opens the console. A test fails if its page throws or calls another origin. */
export function useBrowser() {
  let browser;
  beforeAll(async () => void (browser = await launchChromium()));
  afterAll(() => browser?.close());

  return async (url, token, { otherOrigin, ...options } = {}) => {
    const context = await browser.newContext({
      viewport: { width: 1440, height: 900 },
      ...options,
    });
    context.setDefaultTimeout(60_000);
    const page = await context.newPage();
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => {
      if (/Content Security Policy|Trusted/.test(message.text())) faults.push(message.text());
    });
    page.on("request", (request) => {
      const isOurs = [new URL(url).origin, otherOrigin].includes(new URL(request.url()).origin);
      if (!isOurs || request.url().includes("token-")) faults.push(request.url());
    });
    onTestFinished(async () => {
      await context.close();
      expect(faults).toEqual([]);
    });
    await page.goto(url);
    if (token !== undefined) await signIn(page, token);
    return page;
  };
}

export const button = (page, name) => page.getByRole("button", { name, exact: true });
export const link = (page, name) => page.getByRole("link", { name });
export const card = (page, name) => page.getByRole("region", { name, exact: true });

export async function expectText(place, pattern) {
  await expect.poll(async () => (await place.innerText()).replace(/\s+/g, " ")).toMatch(pattern);
}

/** Axe finds nothing, and nothing sticks out sideways. */
export async function expectUsable(page) {
  expect(await accessibilityFaults(page)).toEqual([]);
  const overflow = () => document.documentElement.scrollWidth - innerWidth;
  await expect.poll(() => page.evaluate(overflow)).toBeLessThanOrEqual(0);
}
