import { messageOf } from "../../contracts/errors.ts";
import { REMOVED_ROOMS_PATH, removedRoomsSchema } from "../../contracts/messages/room.ts";
import { call, under } from "../call.ts";
import type { Wiring } from "./room-link.ts";

/** Keeps the mode, and so the off switch, in force in rooms that only the deployed Worker has. */
export class RemovedRooms {
  readonly #wiring: Wiring;
  #lastWarning: string | undefined;

  constructor(wiring: Wiring) {
    this.#wiring = wiring;
  }

  /** Never rejects. What needs an operator is logged once. */
  async sendMode(): Promise<void> {
    const { context, stopping } = this.#wiring;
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
    const { context, controlKey, stopping } = this.#wiring;
    const { edge, mode, rooms: configured } = context.loaded().config;
    if (edge.url === undefined) return undefined;
    const { rooms } = await call(removedRoomsSchema, {
      url: under(edge.url, REMOVED_ROOMS_PATH),
      token: controlKey,
      body: { mode, configured: Object.keys(configured) },
      signal: stopping,
    });
    if (rooms.length === 0) return undefined;
    return `the Worker has rooms that the config lacks (${rooms.join(", ")}); render and deploy it`;
  }
}
