// The messages between isolates, shards and the room. During a deploy new Workers call old objects,
// so add fields and kinds here, and never rename one or change its meaning. The room answers "no"
// to an unknown kind.
import type { Mode } from "../../contracts/config/values.ts";
import type { LiveSettings } from "../../contracts/live-settings.ts";

export interface Ticket {
  /** A random id of the room's storage. If the storage is lost, old tickets no longer match. */
  line: string;
  /** Absent in the main lane. Each lane numbers its tickets from 1. */
  lane?: string;
  number: number;
  joinedAtMs: number;
  joinedAtPosition: number;
  /** A keyed hash of the address that joined. Absent if that is exempt from the address share. */
  addressHash?: number;
  /** Set on the ticket of an invited account. */
  invited?: true;
  /** Set on a ticket that replaces one which a reset voided. */
  afterReset?: true;
}

/** The fields of a signed ticket that are sent to the room. */
export function unsigned(ticket: Ticket): Ticket {
  const { line, lane, number, joinedAtMs, joinedAtPosition, addressHash } = ticket;
  return { line, lane, number, joinedAtMs, joinedAtPosition, addressHash };
}

/** Tells a ticket from the others of its room. */
export function ticketId({ lane, number }: Ticket): string {
  return `${lane ?? ""}:${number}`;
}

/** What the Worker has read from a valid invite. */
export interface Invitee {
  account: string;
  /** A lane that the room does not have means the main lane. */
  lane?: string;
}

/** Someone who asks for a ticket or to walk in. Loopback has no `address`. */
export interface Newcomer {
  address?: string;
  invitee?: Invitee;
}

/** The claims of a pass. Times are whole seconds since 1970. */
export interface Admission {
  jti: string;
  iat: number;
  exp: number;
}

export type Operation =
  /** A Worker that knows no lanes leaves `wantsTicket` out, and gets a number in the main lane. */
  | ({ kind: "join"; wantsTicket?: true } & Newcomer)
  | ({ kind: "walkIn"; shadow: boolean; network?: number } & Newcomer)
  /** The Worker has let someone bypass the line. The room only counts it. */
  | { kind: "bypassed" }
  /** The holders of these tickets in one lane have been heard from. */
  | { kind: "seen"; lane?: string; numbers: number[] }
  /** `peek` tells whether a ticket has lapsed, without redeeming it. */
  | { kind: "redeem" | "peek"; ticket: Ticket; network?: number }
  | { kind: "renew" | "end" | "check"; admission: Admission }
  /** The pass has been used from these networks. The answer is `lapsed` if it has too many. */
  | { kind: "useNetworks"; admission: Admission; networks: number[] }
  | { kind: "claimForm" | "releaseForm"; formId: string };

/**
 * A walk-in or redemption gives an `Admission`. `yes` means success, or that a ticket or pass is
 * live. `no` is any refusal without a name of its own.
 */
export type OperationResult = Admission | "yes" | "no" | "lapsed" | "alreadySent";

/** A room that knows no lanes answers with the ticket's number. An ended room answers `no`. */
export type JoinResult = Ticket | number | "tooManyJoins" | "no";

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

/** Points on the curve of how many present visitors stand at or before each place. */
export interface PresenceProfile {
  places: number[];
  counts: number[];
  /** The places of the 1st, 2nd, 4th, 8th and so on of those heard from in the last 7 to 14 s. */
  recent: number[];
}

/** The lowest, the middle and the highest of some recent measurements. */
export interface Spread {
  least: number;
  likely: number;
  most: number;
}

/** Who is in a lane, and how that is changing. Shares are absent until they have been measured. */
export interface LaneOutlook {
  /** The lane's part of the calls while every lane has people waiting. */
  share: number;
  /** How many present visitors have not been called. */
  present: number;
  profile: PresenceProfile;
  /** Later places are those of newcomers, who may count as present although they have left. */
  confirmedThrough: number;
  joinsPerSecond: number;
  /** The share of new tickets whose holders turn out to be there. */
  newcomersWhoStay?: Spread;
  /** The share of confirmed visitors who are still there one second later. */
  stayPerSecond?: Spread;
}

/** Overflow places up to `through` are called only after the main lane's place `behind`. */
export interface OverflowGroup {
  through: number;
  behind: number;
}

export interface LaneSnapshot {
  /** The cursor: every place up to here has been called. */
  called: number;
  /** Places up to here have lapsed, except those of visitors who were admitted or are blocked. */
  lapsedThrough: number;
  /** Tickets up to this number were voided by a reset. */
  voidThrough: number;
  shuffles: Shuffle[];
  /** Absent from a room that does not know who is present. */
  outlook?: LaneOutlook;
}

/** The main lane's fields are at the top level, where Workers that know no lanes read them. */
export interface LanesSnapshot extends LaneSnapshot {
  /** Every other lane that has had a ticket. */
  lanes?: (LaneSnapshot & { name: string })[];
  overflowGroups?: OverflowGroup[];
  /** For this long, each absent place still takes a call. */
  secondsUntilSkipping?: number;
}

/** All that an isolate needs to work out any visitor's status. Visitors never see it. */
export interface Snapshot extends LanesSnapshot {
  atMs: number;
  line: string;
  phase: "early" | "open" | "queueing" | "paused" | "ended";
  mode: Mode;
  admitPerSecond: number;
  /** How many present visitors a second the room is expected to call. */
  placesPerSecond: number;
  /** Present while `maxActive` would keep the next visitor to join waiting. */
  slots?: SlotForecast;
  opensAtMs: number | null;
  notice: string | null;
  campaignClosed: boolean;
  hasEndedPasses: boolean;
  /** The version of the live settings in force. */
  settingsVersion?: string;
  /** The ids of the passes that were most recently ended for being used from too many networks. */
  leakedPasses?: string[];
}

/** What every reply of the room says about the room itself. */
export interface RoomUpdate {
  snapshot: Snapshot;
  /** Present when the caller named another version than the one in force. */
  settings?: LiveSettings;
}

export interface BatchResult extends RoomUpdate {
  /** One result for each operation, in order. */
  answers: (OperationResult | JoinResult)[];
}

export interface BatchReply extends BatchResult {
  /** The least time that the caller must leave between its calls. */
  paceMs: number;
}

/** `heldVersion` is the version of the live settings that the caller has. */
export type Exchange = (
  caller: string,
  operations: Operation[],
  heldVersion?: string,
) => Promise<BatchReply>;
