// What passes between isolates, shards and the room. During a deploy new Workers call old objects,
// so add fields and kinds here, and never change what one means. An unknown ask is refused.
import type { Mode } from "../../contracts/config/values.ts";

export interface Ticket {
  /** Names the room's storage, so that a ticket is void where the numbers have started again. */
  line: string;
  number: number;
  joinedAtMs: number;
  joinedAtPosition: number;
}

/** What a pass says. Times are whole seconds since 1970. */
export interface Admission {
  jti: string;
  iat: number;
  exp: number;
}

export type Ask =
  | { kind: "join"; address?: string }
  | { kind: "walkIn"; shadow: boolean }
  /** The Worker has let someone bypass the line. The room only counts it. */
  | { kind: "bypassed" }
  /** `peek` tells whether a ticket has lapsed, without redeeming it. */
  | { kind: "redeem" | "peek"; ticket: Ticket }
  | { kind: "renew" | "end" | "check"; admission: Admission };

/**
 * A number is a new ticket's. `yes` is a live ticket or pass, and `no` any other refusal than
 * those named.
 */
export type Answer = number | Admission | "yes" | "no" | "lapsed" | "tooManyJoins";

/** The numbers after `after`, up to `through`, change places among themselves. */
export interface Shuffle {
  after: number;
  through: number;
  seed: number;
}

/** All that an isolate needs to tell any visitor where they stand. Visitors never see it. */
export interface Snapshot {
  atMs: number;
  line: string;
  phase: "early" | "open" | "queueing" | "paused" | "ended";
  mode: Mode;
  /** The cursor: every place up to here has been called. */
  called: number;
  /** The claim window has run out up to here, but for visitors who were admitted or held up. */
  lapsedThrough: number;
  /** Tickets up to this number were voided by a reset. */
  voidThrough: number;
  shuffles: Shuffle[];
  admitPerSecond: number;
  /** How fast the cursor is expected to move. */
  placesPerSecond: number;
  opensAtMs: number | null;
  notice: string | null;
  campaignClosed: boolean;
  hasEndedPasses: boolean;
}

export interface Outcome {
  /** One for each ask, in order. */
  answers: Answer[];
  snapshot: Snapshot;
}

export interface Reply extends Outcome {
  /** The least time that the caller must leave between its calls. */
  paceMs: number;
}

export type Exchange = (caller: string, asks: Ask[]) => Promise<Reply>;
