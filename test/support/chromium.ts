import { AxeBuilder } from "@axe-core/playwright";
import { chromium } from "playwright-core";
import { installedProgram } from "../../tools/programs/find.ts";

const QUIET = ["background-networking", "component-update", "sync", "quic"];

/** The names that tests use lead to loopback, and no other name resolves. */
const HOST_RULES = [
  ...["*.test", "*.example", "*.localhost", "localhost"].map((name) => `MAP ${name} 127.0.0.1`),
  "MAP * ~NOTFOUND",
  "EXCLUDE 127.0.0.1",
];

/** The installed Chromium, making no calls of its own. */
export function launchChromium() {
  const executablePath = installedProgram("CHROMIUM", ["chromium", "chromium-browser"]);
  if (executablePath === undefined) {
    throw new Error("Chromium is missing: run `apt-get install chromium`, or name it in CHROMIUM");
  }
  const args = [
    ...QUIET.map((feature) => `--disable-${feature}`),
    "--no-proxy-server",
    `--host-resolver-rules=${HOST_RULES.join(", ")}`,
  ];
  return chromium.launch({ executablePath, args });
}

/** What axe finds wrong with the page as it is, one line for each element. */
export async function accessibilityFaults(page) {
  const { violations } = await new AxeBuilder({ page }).analyze();
  return violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
}
