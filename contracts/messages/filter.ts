// Once a second, one VM of each Envoy posts a report to the admitter and gets its share back.
// The call carries the control key as a bearer token.
import { z } from "zod";
import { MAX_ROUTE_NAME_LENGTH } from "../config/route-names.ts";
import { mode } from "../config/values.ts";

export const REPORT_PATH = "/v1/reports";

/**
 * A checkout takes this many tokens from the brake's bucket, and any other request takes one. The
 * admitter learns what requests really cost, and converts its limit to these tokens.
 */
export const CHECKOUT_UNITS = 5;

/** Bucket 0 holds up to 1 ms, each next one is 9% wider, and the last holds all that is slower. */
export const LATENCY_BUCKETS = 128;

export function latencyBucketTopMs(bucket: number): number {
  return 2 ** (bucket / 8);
}

/** Where each bin of pass age starts, in seconds. The last bin has no end. */
export const PASS_AGE_BINS = [0, 2, 5, 10, 20, 30, 45, 60, 80, 100, 120, 180, 300, 900] as const;

const count = z.int().nonnegative();

/** Counts since the Envoy started, so a report may be lost or repeated. */
const totalsSchema = z.object({
  /** Requests sent to the backend. `core` includes paths that match no route. */
  forwarded: z.object({ core: count, checkout: count, browse: count }),
  /** Requests that the shared bucket or the brake refused, or in shadow mode would have. */
  shed: z.object({ checkout: count, browse: count }),
  /** Refused by their own pass's bucket. */
  overPassLimit: count,
  /** Requests refused because they had no valid pass. */
  withoutPass: count,
  /** Forwarded, then timed out, reset, or answered with 502, 503 or 504. */
  overloadErrors: count,
  /** A histogram of the forwarded requests that have ended. The filter's refusals are left out. */
  latency: z.array(count).length(LATENCY_BUCKETS),
  /** Brake tokens requested, whether forwarded or shed, in the bins of `PASS_AGE_BINS`. */
  unitsByPassAge: z.array(count).length(PASS_AGE_BINS.length),
});

/** The counts of one route since the Envoy started. Its lists leave out the zeros at their end. */
const routeTotalsSchema = z.object({
  name: z.string().max(MAX_ROUTE_NAME_LENGTH),
  /** Requests sent to the backend. The gated ones are those of class `checkout` or `browse`. */
  ungated: count,
  gated: count,
  latency: z.array(count).max(LATENCY_BUCKETS),
  /** Requests with a pass, whether forwarded or shed, in the bins of `PASS_AGE_BINS`. */
  byPassAge: z.array(count).max(PASS_AGE_BINS.length),
});

export const filterReportSchema = z
  .object({
    /** Random, and new whenever the totals start again from zero. */
    instance: z.string().min(1).max(64),
    /** Monotonic time since the totals began. It orders reports and gives the span between two. */
    uptimeMs: count,
    /** The Envoy's wall clock, to show skew. */
    nowMs: count,
    /** The version of the config that the filter's settings were rendered from. */
    configVersion: z.string().max(64),
    /** `keyFingerprint` of each pass key, to show keys that differ between tiers. */
    keyFingerprints: z.array(z.string().max(64)).max(8),
    totals: totalsSchema,
    /** A filter of release 0.1.0 sends none, and an admitter of that release ignores them. */
    routes: z.array(routeTotalsSchema).optional(),
  })
  .meta({ id: "FilterReport" });

export const shareSchema = z
  .object({
    /** This Envoy's part of `limits.requestsPerSecond`. It may be fractional. */
    requestsPerSecond: z.number().nonnegative(),
    /** This Envoy's part of the brake's limit, in brake tokens. Null while the brake is off. */
    unitsPerSecond: z.number().nonnegative().nullable(),
    validForMs: count,
    /** The rate that the filter uses once this share has expired. The brake is then off. */
    fallbackRequestsPerSecond: z.number().nonnegative(),
    /** `perPass` and `mode` come from the live config, and stay in force after the share expires. */
    perPass: z.object({ perSecond: z.number().positive(), burst: z.number().positive() }),
    mode,
  })
  .meta({ id: "Share" });

export type FilterTotals = z.output<typeof totalsSchema>;
export type RouteTotals = z.output<typeof routeTotalsSchema>;
export type FilterReport = z.output<typeof filterReportSchema>;
export type Share = z.output<typeof shareSchema>;
