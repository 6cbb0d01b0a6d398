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
}

export function passAudience(room: string): string {
  return `pass:${room}`;
}
