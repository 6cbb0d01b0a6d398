// The messages between isolates, shards and the room. During a deploy new Workers call old objects,
// so add fields and kinds here, and never rename one or change its meaning. The room answers "no"
// to an unknown kind.
import type { Mode } from "../../contracts/config/values.ts";

export interface Ticket {
  /** A random id of the room's storage. If the storage is lost, old tickets no longer match. */
  line: string;
  number: number;
  joinedAtMs: number;
  joinedAtPosition: number;
  /** Set on a ticket that replaces one which a reset voided. */
  afterReset?: true;
}

/** The fields of a signed ticket that are sent to the room. */
export function unsigned({ line, number, joinedAtMs, joinedAtPosition }: Ticket): Ticket {
  return { line, number, joinedAtMs, joinedAtPosition };
}

/** The claims of a pass. Times are whole seconds since 1970. */
export interface Admission {
  jti: string;
  iat: number;
  exp: number;
}

export type Operation =
  | { kind: "join"; address?: string }
  | { kind: "walkIn"; shadow: boolean }
  /** The Worker has let someone bypass the line. The room only counts it. */
  | { kind: "bypassed" }
  /** `peek` tells whether a ticket has lapsed, without redeeming it. */
  | { kind: "redeem" | "peek"; ticket: Ticket }
  | { kind: "renew" | "end" | "check"; admission: Admission }
  | { kind: "claimForm" | "releaseForm"; formId: string };

/**
 * A join gives the new ticket's number, and a walk-in or redemption gives an `Admission`. `yes`
 * means success, or that a ticket or pass is live. `no` is any refusal without a name of its own.
 */
export type OperationResult =
  number | Admission | "yes" | "no" | "lapsed" | "tooManyJoins" | "alreadySent";

/** Ticket numbers from `after + 1` to `through` swap places among themselves. */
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

/** All that an isolate needs to work out any visitor's status. Visitors never see it. */
export interface Snapshot {
  atMs: number;
  line: string;
  phase: "early" | "open" | "queueing" | "paused" | "ended";
  mode: Mode;
  /** The cursor: every place up to here has been called. */
  called: number;
  /** Places up to here have lapsed, except those of visitors who were admitted or are blocked. */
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

export interface BatchResult {
  /** One result for each operation, in order. */
  answers: OperationResult[];
  snapshot: Snapshot;
}

export interface BatchReply extends BatchResult {
  /** The least time that the caller must leave between its calls. */
  paceMs: number;
}

export type Exchange = (caller: string, operations: Operation[]) => Promise<BatchReply>;
