import { firefox } from "playwright-core";
import { afterAll, onTestFinished } from "vitest";
import { installedProgram } from "../../tools/programs/find.ts";
import { launchChromium } from "./chromium.ts";

/** `TEST_BROWSERS=firefox` runs one of them alone. */
export const BROWSERS = process.env.TEST_BROWSERS?.split(",") ?? ["chromium", "firefox"];

/** Playwright's own profile already turns off updates, telemetry and Safe Browsing. */
const QUIET_FIREFOX = {
  "network.dns.forceResolve": "127.0.0.1",
  "network.proxy.type": 0,
  "network.trr.mode": 5,
  "network.captive-portal-service.enabled": false,
  "browser.region.network.url": "",
  "dom.push.connection.enabled": false,
  "extensions.systemAddon.update.enabled": false,
  "services.settings.server": "data:,#remote-settings-dummy/v1",
};

/**
 * The installed Firefox, driven over WebDriver BiDi, making no calls of its own. Playwright 1.65
 * and later send `emulation.setMediaFeaturesOverride`, which Firefox ESR 153 does not know.
 */
function launchFirefox(preferences) {
  const executablePath = installedProgram("FIREFOX", ["firefox-esr", "firefox"]);
  if (executablePath === undefined) {
    throw new Error("Firefox is missing: run `apt-get install firefox-esr`, or name it in FIREFOX");
  }
  return firefox.launch({
    channel: "moz-firefox",
    executablePath,
    firefoxUserPrefs: { ...QUIET_FIREFOX, ...preferences },
    // Without this variable a release build ignores `services.settings.server`.
    env: { ...process.env, MOZ_REMOTE_SETTINGS_DEVTOOLS: "1" },
  });
}

function launch(name, { javaScript, blockThirdPartyCookies }) {
  // Chromium's contexts are private windows, which always block third-party cookies.
  if (name === "chromium") return launchChromium();
  return launchFirefox({
    "javascript.enabled": javaScript,
    // Playwright cannot answer the prompt that a reload of a POST brings up.
    "dom.confirm_repost.testing.always_accept": true,
    // Firefox's users have 5, which partitions every third-party cookie.
    "network.cookie.cookieBehavior": 5,
    "network.cookie.cookieBehavior.optInPartitioning": blockThirdPartyCookies,
  });
}

/**
 * Gives the tests of one `describe` a function that opens a page with no cookies, and closes it
 * when the test ends. Hosts under `.test`, `.example` and `.localhost` lead to loopback, and any
 * certificate is accepted, such as the one of `startHttpsProxy`.
 *
 *     describe.each(BROWSERS)("in %s", (browser) => {
 *       const newPage = useBrowser(browser);
 *       it("waits without scripts", async () => {
 *         const page = await newPage({ javaScriptEnabled: false, locale: "ja" });
 *
 * The options are those of Playwright's `newContext`, and `blockThirdPartyCookies`, which blocks
 * those that are not marked `Partitioned`. In Firefox that option and `javaScriptEnabled` hold for
 * a whole process, so each starts another. Without JavaScript Firefox settles no promise in the
 * page, so `click` and `fill` hang: use `locator.press("Enter")` and `locator.pressSequentially`.
 * Firefox loses clicks and keys in a frame of another site: call `form.submit()` by `evaluate`.
 */
export function useBrowser(name) {
  const processes = new Map();
  afterAll(() => Promise.all([...processes.values()].map(async (each) => (await each).close())));

  return async function newPage({ blockThirdPartyCookies = false, ...contextOptions } = {}) {
    const javaScript = contextOptions.javaScriptEnabled !== false;
    const settings = { javaScript, blockThirdPartyCookies };
    const key = name === "firefox" ? JSON.stringify(settings) : name;
    if (!processes.has(key)) processes.set(key, launch(name, settings));

    const browser = await processes.get(key);
    const context = await browser.newContext({ ignoreHTTPSErrors: true, ...contextOptions });
    onTestFinished(() => context.close());
    context.setDefaultTimeout(60_000);
    return context.newPage();
  };
}

/** The text of an element of a page or frame, or "" while it is missing or the page is loading. */
export function textOf(page, selector) {
  return page
    .locator(selector)
    .first()
    .textContent({ timeout: 2000 })
    .catch(() => "");
}
