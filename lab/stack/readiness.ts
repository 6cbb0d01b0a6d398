import { z } from "zod";
import type { Config } from "../../contracts/config/config.ts";
import { messageOf, SurgegateError } from "../../contracts/errors.ts";
import { read, readCampaign } from "../api.ts";
import { readUntil } from "../wait.ts";

export interface WiringOptions {
  token: string;
  /** What the parts have logged as wrong, which names the cause better than their answers do. */
  lastComplaints: () => string[];
  signal?: AbortSignal;
}

/**
 * Parts listen before they have found each other. This waits until every room and every campaign
 * can be read, so that the first request after "ready" gets a final answer.
 */
export async function waitUntilWired(
  { rooms, campaigns }: Config,
  urls: { admitter: string; sidecar: string },
  { token, lastComplaints, signal }: WiringOptions,
): Promise<void> {
  const admitter = { url: urls.admitter, token };
  const sidecar = { url: urls.sidecar, token };
  const readAll = (): Promise<unknown> =>
    Promise.all([
      ...Object.keys(rooms).map((room) => read(admitter, `/v1/rooms/${room}`, z.unknown())),
      ...Object.keys(campaigns).map((campaign) => readCampaign(sidecar, campaign)),
    ]);
  await readUntil(readAll, () => true, { signal }).catch((cause: unknown) => {
    const why = [`not ready: ${messageOf(cause)}`, ...lastComplaints()].join("\n  ");
    throw new SurgegateError("start_failed", why);
  });
}
