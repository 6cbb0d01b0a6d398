export enum Verdict {
  Allowed,
  WithoutPass,
  AmbiguousPath,
  /** Refused by the pass's own bucket. */
  OverPassLimit,
  /** Refused by this Envoy's share of `limits.requestsPerSecond`. */
  OverRateLimit,
  /** Refused by the admitter's brake. */
  OverCapacity,
}

/** The `code` of a refusal, and the name of its counter in Envoy's stats. */
export const VERDICT_CODES = [
  "allowed",
  "pass_required",
  "ambiguous_path",
  "over_pass_limit",
  "over_rate_limit",
  "over_capacity",
];

export class Decision {
  /** `waitMs` is how long it takes until the same request would pass, if no other came. */
  constructor(
    readonly verdict: Verdict,
    readonly waitMs: f64 = 0,
  ) {}
}

export const ALLOWED = new Decision(Verdict.Allowed);
