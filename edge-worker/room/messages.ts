// What passes between isolates, shards and the room. During a deploy new Workers call old objects,
// so add fields and kinds here, and never change what one means. An unknown ask is refused.
import type { Mode } from "../../contracts/config/values.ts";

export interface Ticket {
  /** Names the room's storage, so that a ticket is void where the numbers have started again. */
  line: string;
  number: number;
  joinedAtMs: number;
  joinedAtPosition: number;
  /** Set on a ticket that replaces one which a reset voided. */
  afterReset?: true;
}

/** What the room needs of a signed ticket. */
export function unsigned({ line, number, joinedAtMs, joinedAtPosition }: Ticket): Ticket {
  return { line, number, joinedAtMs, joinedAtPosition };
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
  | { kind: "renew" | "end" | "check"; admission: Admission }
  | { kind: "claimForm" | "releaseForm"; formId: string };

/**
 * A number is a new ticket's. `yes` is a live ticket or pass, and `no` any other refusal than
 * those named.
 */
export type Answer = number | Admission | "yes" | "no" | "lapsed" | "tooManyJoins" | "alreadySent";

/** The numbers after `after`, up to `through`, change places among themselves. */
export interface Shuffle {
  after: number;
  through: number;
  seed: number;
}

/** How the slots of a room with `maxActive` are expected to come free. */
export interface SlotForecast {
  /** `maxActive`. */
  count: number;
  /** Slots that no pass holds and no called visitor is on the way to. */
  free: number;
  firstExpirySeconds: number;
  lastExpirySeconds: number;
  passTtlSeconds: number;
  /** How long a pass lasts if it is renewed as often as it can be. */
  longestStaySeconds: number;
  /** How many passes a second the backend has lately ended early. */
  endsPerSecond: number;
  /** How many times `passTtl` a pass has lately lasted, with its renewals. */
  termsPerPass: number;
  /** How many visitors have lately been called for each one who came. */
  placesPerSlot: number;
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
  /** Present while `maxActive` would keep the next visitor to join waiting. */
  slots?: SlotForecast;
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
