// A pass is a compact HS256 JWT whose header names its key: {"alg":"HS256","kid":"..."}.

export const PASS_HEADER = "Surgegate-Pass";
export const TICKET_HEADER = "Surgegate-Ticket";
/** The backend answers a gated request with this header set to `1` when the visit is over. */
export const END_PASS_HEADER = "Surgegate-End-Pass";
/** A client sends this header set to `manual` to be told of a redirect in a form that it can read. */
export const REDIRECT_HEADER = "Surgegate-Redirect";

/** A monitor sends a token with the role `bypass` in this header. The backend never gets it. */
export const BYPASS_HEADER = "Surgegate-Bypass";
export const BYPASS_ROLE = "bypass";

/**
 * The Worker sets this header to the HMAC of `WORKER_PROOF_MESSAGE` under a pass key, which tells
 * Envoy that the pass's networks have been counted. Without it, Envoy accepts a pass only from the
 * network in its `net` claim. The backend never gets the header.
 */
export const NETWORK_HEADER = "Surgegate-Network";
export const WORKER_PROOF_MESSAGE = "network checked by the Worker";

/** A pass that is used from more networks than this is ended. */
export const MAX_PASS_NETWORKS = 8;
/** Stands for loopback, which is not counted as a network. */
export const NO_NETWORK = 0;

/** A longer token is refused without being parsed. */
export const MAX_TOKEN_LENGTH = 1024;

/** How many cookies of the pass's name are tried, when the header holds no valid pass. */
export const MAX_PASS_COOKIES = 3;

export interface PassClaims {
  /** `passAudience(room)`. It keeps a ticket, or another room's pass, from being taken for it. */
  aud: string;
  /** Identifies the admission, and selects its token bucket in the filter. A renewal keeps it. */
  jti: string;
  /** When the visitor was admitted, in whole seconds since 1970. A renewal keeps it. */
  iat: number;
  /** The first second in which the pass is no longer valid. */
  exp: number;
  /**
   * The network that the pass was signed for: the bits of an IPv4 /24 or an IPv6 /48 after a
   * leading 1, read as one number, or `NO_NETWORK`. Passes from version 0.1.0 have none.
   */
  net?: number;
}

export function passAudience(room: string): string {
  return `pass:${room}`;
}
