import { z } from "zod";
import type { Config } from "../../contracts/config/config.ts";
import { messageOf, SurgegateError } from "../../contracts/errors.ts";
import { readinessSchema } from "../../contracts/messages/readiness.ts";
import { read, readCampaign } from "../shared/api.ts";
import { readUntil } from "../shared/wait.ts";

export interface ReadinessOptions {
  token: string;
  /** The parts' last logged warnings, which explain a failed start better than their responses do. */
  lastWarnings: () => string[];
  signal?: AbortSignal;
}

/**
 * Parts listen before they can reach each other. This waits until every room and every campaign
 * can be read, so that the first request after "ready" gets a final answer. It does not wait for
 * a campaign that is held after a restore until an operator accounts for its gap.
 */
export async function waitUntilReady(
  { rooms, campaigns }: Config,
  urls: { admitter: string; sidecar: string; ledger?: string },
  { token, lastWarnings, signal }: ReadinessOptions,
): Promise<void> {
  const admitter = { url: urls.admitter, token };
  const sidecar = { url: urls.sidecar, token };
  const readUnlessHeld = (campaign: string): Promise<unknown> =>
    readCampaign(sidecar, campaign).catch(async (error: unknown) => {
      if (urls.ledger === undefined) throw error;
      const { checks } = await read({ url: urls.ledger, token }, "/readyz", readinessSchema);
      if (checks.restore !== false) throw error;
    });
  const readAll = (): Promise<unknown> =>
    Promise.all([
      ...Object.keys(rooms).map((room) => read(admitter, `/v1/rooms/${room}`, z.unknown())),
      ...Object.keys(campaigns).map(readUnlessHeld),
    ]);
  await readUntil(readAll, () => true, { signal }).catch((cause: unknown) => {
    const why = [`not ready: ${messageOf(cause)}`, ...lastWarnings()].join("\n  ");
    throw new SurgegateError("start_failed", why);
  });
}
