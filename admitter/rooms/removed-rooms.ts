import { edgeControlUrl } from "../../contracts/config/edge.ts";
import { messageOf } from "../../contracts/errors.ts";
import { REMOVED_ROOMS_PATH, removedRoomsSchema } from "../../contracts/messages/room.ts";
import { joinUrl } from "../../service/http/outgoing.ts";
import { fetchJson } from "../fetch-json.ts";
import type { EdgeContext } from "./room-client.ts";

/**
 * Sends the mode to rooms that have left the config but are still in the deployed Worker, so that
 * `mode: off` reaches them too.
 */
export class RemovedRooms {
  readonly #edgeContext: EdgeContext;
  #lastWarning: string | undefined;

  constructor(edgeContext: EdgeContext) {
    this.#edgeContext = edgeContext;
  }

  /** Never rejects. A problem is logged once, and again only if it changes. */
  async sendMode(): Promise<void> {
    const { context, stopping } = this.#edgeContext;
    const warning = await this.#send().catch(
      (error: unknown) =>
        `the mode cannot be sent to rooms that left the config: ${messageOf(error)}`,
    );
    if (warning !== undefined && warning !== this.#lastWarning && !stopping.aborted) {
      context.log.warn(warning);
    }
    this.#lastWarning = warning;
  }

  async #send(): Promise<string | undefined> {
    const { context, controlKey, stopping } = this.#edgeContext;
    const { edge, mode, rooms: configured } = context.loaded().config;
    const edgeUrl = edgeControlUrl(edge);
    if (edgeUrl === undefined) return undefined;
    const { rooms } = await fetchJson(removedRoomsSchema, {
      url: joinUrl(edgeUrl, REMOVED_ROOMS_PATH),
      token: controlKey,
      body: { mode, configured: Object.keys(configured) },
      signal: stopping,
    });
    if (rooms.length === 0) return undefined;
    return `the Worker has rooms that the config lacks (${rooms.join(", ")}); render and deploy it`;
  }
}
