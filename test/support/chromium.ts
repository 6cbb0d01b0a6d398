import { AxeBuilder } from "@axe-core/playwright";
import { chromium } from "playwright-core";
import { installedProgram } from "../../lab/programs/find.ts";

const QUIET = ["background-networking", "component-update", "sync", "quic"];

/** The installed Chromium, making no calls of its own. */
export function launchChromium() {
  const executablePath = installedProgram("CHROMIUM", ["chromium", "chromium-browser"]);
  if (executablePath === undefined) {
    throw new Error("Chromium is missing: run `apt-get install chromium`, or name it in CHROMIUM");
  }
  return chromium.launch({ executablePath, args: QUIET.map((feature) => `--disable-${feature}`) });
}

/** What axe finds wrong with the page as it is, one line for each element. */
export async function accessibilityFaults(page) {
  const { violations } = await new AxeBuilder({ page }).analyze();
  return violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
}
