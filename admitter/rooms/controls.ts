// What an operator can do to a room. Each action is logged, whether or not the room confirms it.
import { messageOf } from "../../contracts/errors.ts";
import type { Action } from "../../contracts/messages/actions.ts";
import type { RoomStatus } from "../../contracts/messages/admitter.ts";
import type { RoomCommand } from "../../contracts/messages/room.ts";
import { Refusal } from "../../service/http/problem.ts";
import type { Admitter } from "../admitter.ts";
import { roundedOrNull } from "../numbers.ts";
import { roomStatus } from "../status/room-status.ts";
import type { ActionLog } from "../store/action-log.ts";
import type { Room } from "./rooms.ts";

function describe(command: RoomCommand): Pick<Action, "action" | "detail"> {
  if (command.action === "end") return { action: "end", detail: command.message ?? null };
  if (command.action !== "notice") return { action: command.action, detail: null };
  return { action: command.text === null ? "endNotice" : "notice", detail: command.text };
}

export class RoomControls {
  readonly #admitter: Admitter;
  readonly #actions: ActionLog;

  constructor(admitter: Admitter, actions: ActionLog) {
    this.#admitter = admitter;
    this.#actions = actions;
  }

  #room(name: string): Room {
    const room = this.#admitter.rooms.find(name);
    if (room !== undefined) return room;
    throw new Refusal(404, "unknown_room", "the config has no room of that name", "room");
  }

  #status(name: string): RoomStatus {
    const { decision, recentLatency } = this.#admitter;
    return roomStatus(this.#room(name), decision.reason, roundedOrNull(recentLatency.p99Ms()));
  }

  /** Calls the room first, so that the status is current and not up to a second old. */
  async #refreshed(name: string): Promise<RoomStatus> {
    await this.#admitter.rooms.sendRate(this.#room(name));
    return this.#status(name);
  }

  /** A room that is down is shown as last seen. One that has never answered gives a 503. */
  async read(name: string): Promise<RoomStatus> {
    const status = await this.#refreshed(name);
    const hasEdge = this.#admitter.context.loaded().config.edge.url !== undefined;
    if (status.worker !== null || !hasEdge) return status;
    throw new Refusal(503, "room_unreachable", `the room has not answered: ${status.problem}`);
  }

  async command(name: string, by: string, command: RoomCommand): Promise<RoomStatus> {
    const { client } = this.#room(name);
    const problem = await client.command(command).then(() => null, messageOf);
    await this.#actions.record({ by, room: name, ...describe(command), problem });
    if (problem === null) return this.#status(name);
    throw new Refusal(502, "room_unreachable", `the room did not confirm it: ${problem}`);
  }

  async override(name: string, by: string, rate: number, seconds: number): Promise<RoomStatus> {
    const until = new Date(Date.now() + seconds * 1000).toISOString();
    this.#admitter.rooms.overrides.set(this.#room(name).name, { admitPerSecond: rate, until, by });
    const detail = `${rate} a second for ${seconds} s`;
    return this.#applyOverride({ by, room: name, action: "override", detail });
  }

  async endOverride(name: string, by: string): Promise<RoomStatus> {
    this.#admitter.rooms.overrides.delete(this.#room(name).name);
    return this.#applyOverride({ by, room: name, action: "endOverride", detail: null });
  }

  /** The admitter stores an override, so it applies even if the room is told only later. */
  async #applyOverride(
    action: Omit<Action, "at" | "problem"> & { room: string },
  ): Promise<RoomStatus> {
    const status = await this.#refreshed(action.room);
    await this.#actions.record({ ...action, problem: status.problem });
    await this.#admitter.save();
    return status;
  }
}
