import { setTimeout as sleep } from "node:timers/promises";
import type { Config } from "../../contracts/config/config.ts";
import { messageOf, SurgegateError } from "../../contracts/errors.ts";

const LIMIT_MS = 60_000;

/**
 * Parts listen before they have found each other. This waits until every room and every campaign
 * can be read, so that the first request after "ready" gets a final answer.
 */
export async function waitUntilWired(
  config: Config,
  urls: { admitter: string; sidecar: string },
  token: string,
  signal?: AbortSignal,
): Promise<void> {
  const resources = [
    ...Object.keys(config.rooms).map((room) => `${urls.admitter}/v1/rooms/${room}`),
    ...Object.keys(config.campaigns).map((id) => `${urls.sidecar}/v1/campaigns/${id}`),
  ];
  async function whyNot(url: string): Promise<string | undefined> {
    const response = await fetch(url, { headers: { authorization: `Bearer ${token}` }, signal });
    const text = await response.text();
    return response.ok ? undefined : text;
  }

  const giveUpMs = performance.now() + LIMIT_MS;
  for (const url of resources) {
    for (let why; (why = await whyNot(url).catch(messageOf)) !== undefined;) {
      if (performance.now() > giveUpMs) {
        const advice = "The logs folder in the data folder has each part's own account.";
        throw new SurgegateError("start_failed", `${url} is not ready: ${why}\n${advice}`);
      }
      await sleep(100, undefined, { signal });
    }
  }
}
