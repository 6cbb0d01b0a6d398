// Draws a site from the ranges in docs/reference/performance/simulator.md.
import { type Draws, drawsFrom } from "./draws.ts";
import { unitsPerPass } from "./model/request-kinds.ts";
import { repeatedStalls } from "./scenarios.ts";
import { CALM_SECONDS, REFERENCE_SITE, type RequestKind, type Site } from "./site.ts";

const FASTEST_MS = 2;
const SLOWEST_MS = 3000;

/** Cheap calls, costly pages, and at times a route that waits for a third party or polls. */
function drawRequestKinds(pageMs: number, draws: Draws): RequestKind[] {
  const { between, logUniform, chance, whole } = draws;
  // An operator gives only some kinds of request a route of their own.
  const browse = (ownRoute: string, share: number, units: number): RequestKind => {
    const route = chance(0.5) ? ownRoute : "/*";
    return { route, class: "browse", share, units, outsideMs: 0, from: -CALM_SECONDS };
  };
  const kinds = [
    browse("/api/*", between(0, 0.5), Math.max(between(0.1, 0.5), FASTEST_MS / pageMs)),
    browse("/search", between(0, 0.15), between(2, 8)),
  ];
  const slow = (): Partial<RequestKind> => ({
    outsideMs: logUniform(300, SLOWEST_MS),
    from: chance(0.5) ? -CALM_SECONDS : whole(0, 600),
  });
  if (chance(0.3)) kinds.push({ ...browse("/poll", between(0.02, 0.15), 1), ...slow() });
  if (chance(0.3)) {
    const payment = { route: "/checkout/card", class: "checkout", share: between(0.2, 1) } as const;
    kinds.push({ ...browse("", 0, 1), ...payment, ...slow() });
  }
  return kinds;
}

function drawBackendAndVisit(draws: Draws): Site {
  const { between, logUniform, chance, whole } = draws;
  const workers = Math.round(logUniform(1, 500));
  const cores = chance(0.4) ? Math.ceil(workers / whole(2, 8)) : workers;
  const pageMs = logUniform(FASTEST_MS, 300);
  const checkoutFrom = Math.round(logUniform(8, 75));
  return {
    ...REFERENCE_SITE,
    pool: { workers, cores },
    capacity: (1000 * cores) / pageMs,
    serviceMs: between(0.2, 2),
    workSigma: between(0.2, 0.7),
    timeoutMs: 1000 * whole(5, 30),
    hasCpuSignal: false,
    overloadSlowdown: chance(0.3) ? between(1.2, 2) : 1,
    coldCaches: { slowdown: chance(0.3) ? between(1.5, 3) : 1, seconds: between(10, 60) },
    stalls: chance(0.3) ? repeatedStalls(whole(30, 300), whole(180, 400), whole(1, 3)) : [],
    requestKinds: drawRequestKinds(pageMs, draws),
    noShows: between(0, 0.6),
    pages: whole(3, 28),
    checkoutUnits: Math.min(logUniform(1, 20), SLOWEST_MS / pageMs),
    checkoutAt: { from: checkoutFrom, to: 2 * checkoutFrom },
    pickUpSeconds: whole(1, 20),
    browsingSeconds: between(10, 40),
    retries: between(0.5, 0.95),
    reportDelaySeconds: whole(1, 2),
  };
}

export function randomSite(seed: number): Site {
  const draws = drawsFrom(seed);
  for (;;) {
    const site = drawBackendAndVisit(draws);
    const saturatingRate = site.capacity / unitsPerPass(site);
    if (saturatingRate < 1) continue;
    return {
      ...site,
      corePerSecond: site.capacity * draws.between(0.01, 0.05),
      calmPerSecond: saturatingRate * 0.15,
      surgePerSecond: saturatingRate * draws.between(2, 5),
      rampSeconds: draws.between(1, 30),
    };
  }
}
