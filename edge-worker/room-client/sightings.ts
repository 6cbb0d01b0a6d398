import type { Operation, Ticket } from "../room/messages.ts";

/** The tickets that an isolate has heard from since its last call to the room, each one once. */
export class Sightings {
  readonly #numbersByLane = new Map<string | undefined, Set<number>>();

  get isEmpty(): boolean {
    return this.#numbersByLane.size === 0;
  }

  add({ lane, number }: Ticket): void {
    const numbers = this.#numbersByLane.get(lane);
    if (numbers === undefined) this.#numbersByLane.set(lane, new Set([number]));
    else numbers.add(number);
  }

  /** Empties the list, and returns the operations that report it. */
  take(): Operation[] {
    const lanes = [...this.#numbersByLane];
    this.#numbersByLane.clear();
    return lanes.map(([lane, numbers]) => ({ kind: "seen", lane, numbers: [...numbers] }));
  }
}
