import { DurableObject } from "cloudflare:workers";
import { roomOfObject } from "../built-in.ts";
import type { BatchReply, Operation } from "./messages.ts";
import { type CommandResult, type ControlCommand, Room } from "./room.ts";
import type { Sql } from "./storage.ts";

const randomUint32 = (): number => crypto.getRandomValues(new Uint32Array(1))[0] ?? 0;

/** Runs a `Room` on a Durable Object's storage and alarm. */
export class RoomObject extends DurableObject<unknown> {
  #room: Room | undefined;
  #alarmAtMs = Infinity;

  exchange(caller: string, operations: Operation[], heldVersion?: string): BatchReply {
    return this.#transact((room, nowMs) => room.exchange(caller, operations, nowMs, heldVersion));
  }

  /** Workers of other versions call this method during a deploy, so it cannot be renamed. */
  obey(command: ControlCommand, heldVersion?: string): CommandResult {
    return this.#transact((room, nowMs) => room.applyCommand(command, nowMs, heldVersion));
  }

  /** An older room would take this command for a resume if it came through `obey`. */
  applySettings(command: ControlCommand, heldVersion?: string): CommandResult {
    return this.obey(command, heldVersion);
  }

  override alarm(): void {
    this.#alarmAtMs = Infinity;
    this.#transact((room, nowMs) => room.tick(nowMs));
  }

  #transact<Result>(act: (room: Room, nowMs: number) => Result): Result {
    const { storage, id } = this.ctx;
    const nowMs = Date.now();
    const sql: Sql = <Row>(statement: string, ...parameters: unknown[]) =>
      storage.sql.exec(statement, ...parameters).toArray() as Row[];
    const room = this.#room ?? new Room(sql, roomOfObject(id), randomUint32);
    // If the transaction is rolled back, the counters in memory must go with it.
    this.#room = undefined;
    const result = storage.transactionSync(() => act(room, nowMs));
    this.#room = room;

    const tickAtMs = room.nextTickMs(nowMs) ?? Infinity;
    if (tickAtMs < this.#alarmAtMs) {
      this.#alarmAtMs = tickAtMs;
      void storage.setAlarm(tickAtMs);
    }
    return result;
  }
}
