// Named sites, and the targets that the law must meet on them with default settings.
import { REFERENCE_SITE, resized, type Site, type Interval, SURGE_SECONDS } from "./site.ts";

/** The fields are percentages, except those that end in `Seconds`. */
export interface Targets {
  minPurchases: number;
  maxOverTarget: number;
  maxShed: number;
  maxCheckoutsShed?: number;
  fullWithinSeconds?: number;
  recoversWithinSeconds?: number;
}

export interface Scenario {
  about: string;
  site: Site;
  targets?: Targets;
  /** For a backend that cannot meet the configured latency even when idle. */
  judgedAtMs?: number;
}

const WITH_CPU: Targets = {
  minPurchases: 85,
  maxOverTarget: 2,
  maxShed: 0.1,
  maxCheckoutsShed: 0,
  fullWithinSeconds: 240,
};
const BY_LATENCY: Targets = {
  ...WITH_CPU,
  maxOverTarget: 6,
  maxShed: 1.5,
  maxCheckoutsShed: 0.1,
};
const CAPACITY_LOST: Targets = {
  minPurchases: 85,
  maxOverTarget: 3,
  maxShed: 2,
  maxCheckoutsShed: 0.5,
  recoversWithinSeconds: 45,
};

const site = (differences: Partial<Site>): Site => ({ ...REFERENCE_SITE, ...differences });
const { capacity } = REFERENCE_SITE;
const LATENCY_BOUND = { sharpness: 16, capacity: 4400, cpuAtCapacity: 0.45 };
const COLLAPSING = { overloadSlowdown: 3, retries: 0.95 };

/** django-oscar as measured: two workers share a core, and a visit is nine requests of 20 ms. */
const SMALL_SHOP = site({
  pool: { workers: 2, cores: 1 },
  capacity: 50,
  serviceMs: 1,
  workSigma: 0.22,
  timeoutMs: 30_000,
  hasCpuSignal: false,
  corePerSecond: 0,
  calmPerSecond: 0.3,
  surgePerSecond: 17,
  rampSeconds: 1,
  pages: 8,
  checkoutUnits: 1,
  checkoutAt: { from: 14, to: 19 },
  browsingSeconds: 1e6,
});
const SMALL_SHOP_TARGETS: Targets = {
  minPurchases: 85,
  maxOverTarget: 2,
  maxShed: 0.05,
  fullWithinSeconds: 120,
};

export function repeatedStalls(first: number, every: number, seconds: number): Interval[] {
  const count = Math.ceil((SURGE_SECONDS - first) / every);
  return Array.from({ length: count }, (_, index) => {
    const from = first + index * every;
    return { from, to: from + seconds };
  });
}

export const SCENARIOS = {
  giveaway: {
    about: "Visitors go from 150 to 2,500 a second in 30 s",
    site: REFERENCE_SITE,
    targets: WITH_CPU,
  },
  small: { about: "A tenth of the size", site: resized(REFERENCE_SITE, 0.1), targets: WITH_CPU },
  large: { about: "Ten times the size", site: resized(REFERENCE_SITE, 10), targets: WITH_CPU },
  "no-shows": {
    about: "Half of the passes go unused, and later a tenth",
    site: site({ noShows: 0.5, changes: [{ from: 900, to: Infinity, noShows: 0.1 }] }),
    targets: WITH_CPU,
  },
  outage: {
    about: "No Envoy reports for 30 s, twice",
    site: site({
      silences: [
        { from: 60, to: 90 },
        { from: 600, to: 630 },
      ],
    }),
    targets: WITH_CPU,
  },
  "no-cpu": {
    about: "There is no CPU signal",
    site: site({ hasCpuSignal: false }),
    targets: BY_LATENCY,
  },
  "latency-bound": {
    about: "Latency rises sharply while CPU is still low",
    site: site(LATENCY_BOUND),
    targets: BY_LATENCY,
  },
  halves: {
    about: "Capacity halves for 5 minutes",
    site: site({ changes: [{ from: 500, to: 800, capacity: capacity / 2 }] }),
    targets: CAPACITY_LOST,
  },
  "halves-lingering": {
    about: "Capacity halves for 5 minutes, and visitors browse evenly until they check out",
    site: site({ browsingSeconds: 1e6, changes: [{ from: 500, to: 800, capacity: capacity / 2 }] }),
  },
  "heavy-checkout": {
    about: "A checkout costs 20 pages, and comes late in the visit",
    site: site({ checkoutUnits: 20 }),
    targets: { minPurchases: 80, maxOverTarget: 5, maxShed: 5, recoversWithinSeconds: 90 },
  },
  collapse: {
    about: "Capacity dips to 40% for 20 s, overload slows the backend, and 95% retry",
    site: site({ ...COLLAPSING, changes: [{ from: 500, to: 520, capacity: 0.4 * capacity }] }),
    targets: { minPurchases: 80, maxOverTarget: 3, maxShed: 15, recoversWithinSeconds: 60 },
  },
  "slow-idle": {
    about: "The idle P99 is 51 ms; judged at 120 ms",
    site: site({ serviceMs: 18 }),
    judgedAtMs: 120,
  },
  "slow-dependency": {
    about: "A dependency takes the idle P99 to 51 ms for 5 minutes; judged at 120 ms",
    site: site({ changes: [{ from: 500, to: 800, serviceMs: 18 }] }),
    judgedAtMs: 120,
  },
  noisy: {
    about: "A tiny site with a 1 s stall every 2 minutes",
    site: { ...resized(REFERENCE_SITE, 0.04), stalls: repeatedStalls(45, 120, 1) },
  },
  "long-visits": {
    about: "The checkout comes after 3 to 5 minutes",
    site: site({ checkoutAt: { from: 180, to: 300 } }),
  },
  stalls: {
    about: "A 3 s stall every 5 minutes",
    site: site({ stalls: repeatedStalls(200, 300, 3) }),
  },
  pauses: {
    about: "A small site that pauses for up to 150 ms in 8% of seconds, often several in a row",
    site: { ...resized(REFERENCE_SITE, 0.06), pauses: 0.08 },
    targets: BY_LATENCY,
  },
  "jumpy-signal": {
    about: "A small site whose CPU signal covers only 3 s, and whose visitors browse evenly",
    site: { ...resized(REFERENCE_SITE, 0.06), cpuWindowSeconds: 3, browsingSeconds: 1e6 },
    targets: WITH_CPU,
  },
  "slow-pick-up": { about: "Visits start up to 20 s late", site: site({ pickUpSeconds: 20 }) },
  "short-surge": { about: "The crowd stops after 2 minutes", site: site({ surgeEnds: 120 }) },
  worst: {
    about: "A heavy checkout, a collapsing backend, a sharp knee and no CPU signal",
    site: site({ ...LATENCY_BOUND, ...COLLAPSING, checkoutUnits: 20, hasCpuSignal: false }),
  },
  "core-surge": {
    about: "Core traffic goes from 150 to 3,000 a second for 5 minutes",
    site: site({ changes: [{ from: 500, to: 800, corePerSecond: 3000 }] }),
    targets: WITH_CPU,
  },
  autoscaling: {
    about: "Capacity grows by half, three times, 90 s after CPU passes 55%",
    site: site({ autoscaling: { cpu: 0.55, afterSeconds: 90, step: 1.5, steps: 3 } }),
    targets: { ...WITH_CPU, fullWithinSeconds: undefined },
  },
  "several-rooms": {
    about: "Three rooms share the backend, with 80%, 19% and 1% of the crowd",
    site: site({ roomWeights: [0.8, 0.19, 0.01] }),
    targets: WITH_CPU,
  },
  "partial-reports": {
    about: "Of four Envoys' reports 30% are lost, and the busiest is silent for 5 minutes",
    site: site({
      envoyWeights: [0.4, 0.3, 0.2, 0.1],
      reportLoss: 0.3,
      silences: [{ from: 500, to: 800, envoy: 0 }],
    }),
    targets: WITH_CPU,
  },
  "other-jobs": {
    about: "Other jobs use 25% of the CPU, and 45% for 5 minutes",
    site: site({ otherJobs: 0.25, changes: [{ from: 500, to: 800, otherJobs: 0.45 }] }),
    targets: WITH_CPU,
  },
  "small-shop": {
    about: "Two workers share a core, under a crowd of three times what they can serve",
    site: SMALL_SHOP,
    targets: SMALL_SHOP_TARGETS,
  },
  "small-shop-halves": {
    about: "Eight workers share a core, and half of it is taken away after 5 minutes",
    site: {
      ...SMALL_SHOP,
      pool: { workers: 8, cores: 1 },
      changes: [{ from: 300, to: Infinity, capacity: SMALL_SHOP.capacity / 2 }],
    },
    targets: { ...SMALL_SHOP_TARGETS, maxShed: 0.2, recoversWithinSeconds: 90 },
  },
  "slow-payments": {
    about: "A backend with room to spare, where one visitor in five makes a payment of 1.5 s",
    site: {
      ...SMALL_SHOP,
      pool: { workers: 200, cores: 200 },
      capacity: 20_000,
      surgePerSecond: 20,
      requestKinds: [
        { route: "/card", class: "checkout", share: 0.2, units: 1, outsideMs: 1500, from: 30 },
      ],
    },
    targets: { minPurchases: 97, maxOverTarget: 0, maxShed: 0, fullWithinSeconds: 90 },
  },
  "large-pool": {
    about: "500 workers, whose latency gives no warning before they are all busy",
    site: site({
      pool: { workers: 500, cores: 500 },
      serviceMs: 1,
      timeoutMs: 10_000,
      hasCpuSignal: false,
    }),
    targets: BY_LATENCY,
  },
} satisfies Record<string, Scenario>;

export type ScenarioName = keyof typeof SCENARIOS;
