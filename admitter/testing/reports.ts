import { LATENCY_BUCKETS } from "../../contracts/messages/filter.ts";
import { addTotals, NO_TOTALS } from "../fleet/totals.ts";

export function histogram(count, latencyMs) {
  const bucket = Math.ceil(8 * Math.log2(latencyMs));
  return Array.from({ length: LATENCY_BUCKETS }, (_, index) => (index === bucket ? count : 0));
}

/** An Envoy's running totals. Each call of `second` adds a second of browsing, and reports. */
export function reportingEnvoy(instance, uptimeMs = 0) {
  let totals = NO_TOTALS;
  return {
    second({ browse = 0, shed = 0, latencyMs = 10 } = {}) {
      uptimeMs += 1000;
      totals = addTotals(totals, {
        ...NO_TOTALS,
        forwarded: { core: 0, checkout: 0, browse },
        shed: { checkout: 0, browse: shed },
        latency: histogram(browse, latencyMs),
      });
      const identity = { configVersion: "v1", keyFingerprints: ["k1:00000000"] };
      return { instance, uptimeMs, nowMs: Date.now(), ...identity, totals };
    },
  };
}
