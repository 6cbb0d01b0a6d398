// What the Worker tells a visitor, the same by polling, SSE and WebSocket.

export type VisitorCall =
  | "tickets"
  | "status"
  | "pass"
  | "events"
  | "socket"
  | "logo"
  | "texts"
  | "place"
  | "transfer"
  | "qr"
  | "continue";

/** Names the room on a waiting page, so that a program can join the line without reading HTML. */
export const ROOM_HEADER = "Surgegate-Room";

export function visitorPath(room: string, call: VisitorCall): string {
  return `/.surgegate/rooms/${room}/${call}`;
}

export interface VisitorStatus {
  state: "waiting" | "called" | "lapsed" | "paused" | "ended";
  /** Null if the visitor is not in line. The ticket may be reissued, so clients keep the newest. */
  ticket: string | null;
  /** The lane of the ticket, in which `position` counts. Null without a ticket. */
  lane: string | null;
  /** 1 is next and 0 is called. Null without a place, and before a scheduled opening. */
  position: number | null;
  /** Null while the line stands still. */
  etaSeconds: number | null;
  etaRangeSeconds: [number, number] | null;
  /** How much of the line is behind the visitor, from 0 to 1. */
  progress: number | null;
  /** When to ask again. */
  retryAfterSeconds: number;
  /** Null unless a scheduled opening is still to come. */
  opensInSeconds: number | null;
  notice: string | null;
  campaignClosed: boolean;
  /** Changes when the operator edits the page's texts, which an open page then fetches again. */
  textsVersion?: string;
  /** True for a ticket that a reset of the room voided, and for the one that replaces it. */
  reset: boolean;
}

/** Why an invite gave nothing: it is forged or damaged, too old, too new, or for another room. */
export const INVITE_REFUSALS = ["invalid", "expired", "early", "foreign"] as const;
export type InviteRefusal = (typeof INVITE_REFUSALS)[number];

/** The answer to `transfer`: a link that gives another device the same place. */
export interface Transfer {
  url: string;
  /** The link's QR code, as the `data:` URL of an SVG image. */
  qrCode: string;
  expiresInSeconds: number;
}
