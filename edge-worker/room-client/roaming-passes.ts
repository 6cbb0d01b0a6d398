import QuickLRU from "quick-lru";
import { MAX_PASS_NETWORKS, NO_NETWORK } from "../../contracts/tokens/pass.ts";
import type { Admission } from "../room/messages.ts";
import type { Background } from "./batcher.ts";
import type { EndedPasses } from "./ended-passes.ts";
import type { RoomClient } from "./room-client.ts";

const PASSES_KEPT = 10_000;
const REPORT_AGAIN_MS = 2000;

/** For each network of a pass: when it was last reported, or that the room has counted it. */
type Networks = Map<number, number | "counted">;

/**
 * The passes that this isolate has seen away from the network that they were signed for. A pass
 * holder never waits for the room, so each new network is reported in the background. The isolate
 * also counts by itself, which holds the limit while the room is down.
 */
export class RoamingPasses {
  readonly #client: RoomClient;
  readonly #endedPasses: EndedPasses;
  readonly #passes = new QuickLRU<string, Networks>({ maxSize: PASSES_KEPT });

  constructor(client: RoomClient, endedPasses: EndedPasses) {
    this.#client = client;
    this.#endedPasses = endedPasses;
  }

  /** Notes that the pass is used from this network, and returns whether that is within the limit. */
  use(
    pass: Admission & { net: number },
    network: number,
    nowMs: number,
    background: Background,
  ): boolean {
    const networks: Networks = this.#passes.get(pass.jti) ?? new Map();
    const reportedAtMs = networks.get(network) ?? -Infinity;
    if (reportedAtMs === "counted" || nowMs - reportedAtMs < REPORT_AGAIN_MS) return true;

    this.#passes.set(pass.jti, networks);
    networks.set(network, nowMs);
    if (pass.net !== NO_NETWORK && !networks.has(pass.net)) networks.set(pass.net, nowMs);
    const isOver = networks.size > MAX_PASS_NETWORKS;
    if (isOver) this.#endedPasses.remember(pass);
    background.waitUntil(this.#report(pass, networks, background));
    return !isOver;
  }

  /** Whether the room has counted this network, so that the pass may be signed for it. */
  isCounted({ jti }: Admission, network: number): boolean {
    return this.#passes.get(jti)?.get(network) === "counted";
  }

  async #report(pass: Admission, seen: Networks, background: Background): Promise<void> {
    const { jti, iat, exp } = pass;
    const networks = [...seen.keys()];
    const operation = { kind: "useNetworks", admission: { jti, iat, exp }, networks } as const;
    const answer = await this.#client.send(operation, background);
    if (answer === "lapsed") this.#endedPasses.remember(pass);
    if (answer === "yes") for (const network of networks) seen.set(network, "counted");
  }
}
