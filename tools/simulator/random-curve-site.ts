import { drawsFrom } from "./draws.ts";
import { repeatedStalls } from "./scenarios.ts";
import { REFERENCE_SITE, type Site } from "./site.ts";

/** A large site with fast pages and a latency curve, drawn from the ranges in docs/reference/performance/simulator.md. */
export function randomCurveSite(seed: number): Site {
  const { random, between, logUniform, whole } = drawsFrom(seed);

  const capacity = logUniform(800, 80_000);
  const pages = whole(3, 28);
  const checkoutUnits = between(1, 20);
  const noShows = between(0, 0.6);
  const saturatingRate = capacity / (pages + checkoutUnits) / (1 - noShows);
  const checkoutFrom = whole(15, 75);
  const signalDraw = random();
  return {
    ...REFERENCE_SITE,
    capacity,
    corePerSecond: capacity * between(0.01, 0.05),
    noShows,
    serviceMs: between(3, 7),
    sharpness: logUniform(2, 20),
    hasCpuSignal: signalDraw >= 0.25,
    cpuAtCapacity: signalDraw >= 0.75 ? between(0.3, 0.6) : 1,
    overloadSlowdown: random() < 0.3 ? between(1.5, 3) : 1,
    stalls: random() < 0.3 ? repeatedStalls(whole(30, 300), whole(180, 400), whole(1, 3)) : [],
    calmPerSecond: saturatingRate * 0.15,
    surgePerSecond: saturatingRate * between(2, 5),
    rampSeconds: between(1, 30),
    pages,
    checkoutUnits,
    checkoutAt: { from: checkoutFrom, to: 2 * checkoutFrom },
    pickUpSeconds: whole(1, 20),
    retries: between(0.5, 0.95),
    reportDelaySeconds: whole(1, 2),
    browsingSeconds: between(10, 40),
  };
}
