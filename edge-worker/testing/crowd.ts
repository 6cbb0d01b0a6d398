// Plays a crowd against the real room and status code, on a virtual clock. Visitors behave as the
// waiting page does: they try to walk in, join, poll when they are told to, and come when called.
import { type Random, seededRandom } from "../../tools/shared/random.ts";
import { Sightings } from "../room-client/sightings.ts";
import type { Newcomer, Operation, Snapshot, Ticket } from "../room/messages.ts";
import { type CommandResult, Room } from "../room/room.ts";
import { statusOfTicket } from "../status/from-snapshot.ts";
import { memorySql, rulesOf } from "./sqlite.ts";

const START_MS = Date.parse("2027-03-01T00:00:00Z");
const STEP_SECONDS = 0.25;
/** The page waits up to this much longer than it is told to. */
const POLL_JITTER = 0.25;

const REJOIN_SECONDS = 5;

/** Times are in seconds from the start. */
export interface Plan extends Newcomer {
  arrivesAt: number;
  /** From this time on the visitor sends nothing more. */
  leavesAt?: number;
  /** A client that drops cookies tries to walk in, and never joins. */
  dropsCookies?: boolean;
}

export interface Visitor extends Plan {
  ticket?: Ticket;
  admittedAt?: number;
  /** The ranges that the visitor was shown, as the times between which they were told to get in. */
  ranges: { shownAt: number; earliest: number; latest: number }[];
}

export interface Crowd {
  seed: number;
  room: object;
  plans: (random: Random) => Plan[];
  /** The run stops then, if some visitors still wait. */
  seconds?: number;
}

class Simulation {
  readonly #room: Room;
  readonly #random: Random;
  readonly #visitorsByStep = new Map<number, Visitor[]>();
  readonly #sightings = new Sightings();
  #snapshot: Snapshot;
  #step = 0;

  constructor(room: object, random: Random) {
    this.#random = random;
    this.#room = new Room(memorySql().sql, rulesOf(room), () => Math.floor(random() * 2 ** 32));
    this.#snapshot = this.#room.exchange("crowd", [], START_MS).snapshot;
  }

  wakeAt(seconds: number, visitor: Visitor): void {
    const step = Math.ceil(seconds / STEP_SECONDS);
    const visitors = this.#visitorsByStep.get(step);
    if (visitors === undefined) this.#visitorsByStep.set(step, [visitor]);
    else visitors.push(visitor);
  }

  run(seconds: number): CommandResult["report"] {
    for (; this.#visitorsByStep.size > 0 && this.#now <= seconds; this.#step++) {
      // As in an isolate, polls are reported and the snapshot is renewed once a second.
      if (Number.isInteger(this.#now))
        this.#snapshot = this.#exchange(this.#sightings.take()).snapshot;
      else this.#room.tick(this.#nowMs);
      const due = this.#visitorsByStep.get(this.#step) ?? [];
      this.#visitorsByStep.delete(this.#step);
      this.#arrive(due.filter(({ ticket }) => ticket === undefined));
      this.#follow(due);
    }
    return this.#room.applyCommand({ action: "resume" }, this.#nowMs).report;
  }

  get #now(): number {
    return this.#step * STEP_SECONDS;
  }

  get #nowMs(): number {
    return START_MS + this.#now * 1000;
  }

  #exchange(operations: Operation[]): ReturnType<Room["exchange"]> {
    return this.#room.exchange("crowd", operations, this.#nowMs);
  }

  /** Sends an operation for each visitor, and returns those who did not get a pass by it. */
  #tryToEnter(visitors: Visitor[], operations: Operation[]): Visitor[] {
    if (visitors.length === 0) return [];
    const { answers } = this.#exchange(operations);
    for (const [index, visitor] of visitors.entries()) {
      if (typeof answers[index] === "object") visitor.admittedAt = this.#now;
    }
    return visitors.filter((_, index) => answers[index] === "no");
  }

  #arrive(visitors: Visitor[]): void {
    const walkIns = visitors.map(({ address, invitee }): Operation => ({
      kind: "walkIn",
      shadow: false,
      address,
      invitee,
    }));
    const joiners = this.#tryToEnter(visitors, walkIns).filter(({ dropsCookies }) => !dropsCookies);
    if (joiners.length === 0) return;
    const { answers, snapshot } = this.#exchange(
      joiners.map(({ address, invitee }) => ({
        kind: "join",
        wantsTicket: true,
        address,
        invitee,
      })),
    );
    this.#snapshot = snapshot;
    for (const [index, visitor] of joiners.entries()) {
      const answer = answers[index];
      if (typeof answer === "object" && "number" in answer) visitor.ticket = answer;
      if (answer === "tooManyJoins") this.wakeAt(this.#now + REJOIN_SECONDS, visitor);
    }
  }

  #follow(visitors: Visitor[]): void {
    const now = this.#now;
    const called: Visitor[] = [];
    const redemptions: Operation[] = [];
    for (const visitor of visitors) {
      const { ticket, leavesAt = Infinity } = visitor;
      if (ticket === undefined || now >= leavesAt) continue;
      this.#sightings.add(ticket);
      const status = statusOfTicket({ ...ticket, token: "" }, this.#snapshot, this.#nowMs, false);
      if (status.state === "called") {
        called.push(visitor);
        redemptions.push({ kind: "redeem", ticket });
        continue;
      }
      if (status.etaRangeSeconds !== null) {
        const [least, most] = status.etaRangeSeconds;
        visitor.ranges.push({ shownAt: now, earliest: now + least, latest: now + most });
      }
      this.wakeAt(now + status.retryAfterSeconds * (1 + this.#random() * POLL_JITTER), visitor);
    }
    for (const visitor of this.#tryToEnter(called, redemptions)) this.wakeAt(now + 1, visitor);
  }
}

/** Runs until everyone has got in or left. Visitors are returned in the order of their plans. */
export function simulateCrowd({ seed, room, plans, seconds = Infinity }: Crowd): {
  visitors: Visitor[];
  report: CommandResult["report"];
} {
  const random = seededRandom(seed);
  const simulation = new Simulation(room, random);
  const visitors = plans(random).map((plan): Visitor => ({ ...plan, ranges: [] }));
  for (const visitor of visitors) simulation.wakeAt(visitor.arrivesAt, visitor);
  return { visitors, report: simulation.run(seconds) };
}
