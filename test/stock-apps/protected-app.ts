import { expect } from "vitest";
import { parse } from "yaml";
import { yamlBlock } from "../guides/guide.ts";
import { textOf } from "../support/browsers.ts";
import { startTestStack } from "../support/stack.ts";

/** The first run on a machine fetches the app and migrates its database. */
export const INSTALL_LIMIT_MS = 600_000;

/**
 * workerd, Envoy and the admitter in front of a stock app, with the config that docs/guides/your-app.md
 * gives under `heading`. Browsers reach it at `host`, on the edge's port.
 */
export async function protectApp(app, { heading, host, edgePort }) {
  const config = parse(yamlBlock("guides/your-app.md", heading));
  const [room] = Object.keys(config.rooms);
  // A busy test machine is slow, and the admitter must not answer that by lowering the rate.
  const settings = {
    ...config,
    backend: app.url,
    edge: { hosts: [host] },
    targets: { latencyP99: "30s" },
  };
  const stack = await startTestStack(settings, { ports: { edge: edgePort } });

  async function command(name) {
    expect((await stack.admitter.post(`/v1/rooms/${room}/${name}`)).status).toBe(200);
  }
  /** Resolves once the edge sends newcomers to the line. */
  async function pause() {
    await command("pause");
    const status = async () =>
      (await fetch(stack.urls.edge, { method: "HEAD", redirect: "manual" })).status;
    await expect.poll(status).toBe(429);
  }
  const resume = () => command("resume");

  /** Opens `url` while the room is paused, and lets the visitor in once they hold a ticket. */
  async function waitInLine(page, url) {
    await pause();
    await page.goto(url);
    const cookieNames = async () => (await page.context().cookies()).map(({ name }) => name).join();
    await expect.poll(cookieNames).toContain("surgegate_ticket");
    expect(await textOf(page, "#surgegate h1")).toMatch(/paused/i);
    await resume();
  }

  return { ...stack, settings, room, pause, resume, waitInLine };
}

/** Collects the requests to `origin` that fail, such as a stylesheet that was sent to the line. */
export function watchFailures(page, origin) {
  const failures = [];
  page.on("response", (response) => {
    const url = new URL(response.url());
    const isOurs = url.origin === origin && url.pathname !== "/favicon.ico";
    if (isOurs && response.status() >= 400) failures.push(`${response.status()} ${url.pathname}`);
  });
  return failures;
}
