// The description of a modelled site. Times are seconds from the start of the surge.

export const CALM_SECONDS = 60;
export const SURGE_SECONDS = 1200;

/** What may change while a site runs. */
export interface Conditions {
  /** Units a second at which the backend is saturated. A page is one unit. */
  capacity: number;
  corePerSecond: number;
  /** The fraction of the CPU that other jobs use. */
  otherJobs: number;
  /** The fraction of the passes that are never used. */
  noShows: number;
  /** The median latency with no load. On a pool, it is the time that a request takes outside it. */
  serviceMs: number;
}

export interface Interval {
  from: number;
  to: number;
}

/** Requests wait for a worker, and the busy workers share the cores. */
export interface Pool {
  workers: number;
  cores: number;
}

export type RequestClass = "core" | "checkout" | "browse";

export interface RequestKind {
  /** The route that it is reported under. Several kinds may share one. */
  route: string;
  class: RequestClass;
  /** Its fraction of the requests of its class. */
  share: number;
  /** Its work, where a page is one unit. */
  units: number;
  /** The time that it spends without a worker, as in a long poll or a call to a third party. */
  outsideMs: number;
  /** Nobody makes this request before this time. */
  from: number;
}

export interface Site extends Conditions {
  /**
   * With a pool, a request's time follows from its work and its wait for a worker. Without one,
   * every request takes the same time whatever its work, and `sharpness` sets how load slows it.
   */
  pool: Pool | null;
  /** The work of one kind of request is log-normal. At 0.45, its P99 is 2.85 times its median. */
  workSigma: number;
  /** A request that has waited this long fails. */
  timeoutMs: number;
  /** The backend starts this many times slower, and warms up with this time constant. */
  coldCaches: { slowdown: number; seconds: number };
  /** The requests that differ from a plain page, checkout or core request. */
  requestKinds: RequestKind[];
  changes: (Interval & Partial<Conditions>)[];
  /** The intervals in which the backend almost stops. */
  stalls: Interval[];
  /** The fraction of seconds with a short pause, such as a garbage collection, at any load. */
  pauses: number;
  /** Capacity is multiplied by `step` once CPU has been over `cpu` for `afterSeconds`. */
  autoscaling: { cpu: number; afterSeconds: number; step: number; steps: number } | null;
  /** Latency is multiplied by 1 + utilisation ^ sharpness / (1 - utilisation). */
  sharpness: number;
  /** How many times slower the backend works when a second of work is queued. */
  overloadSlowdown: number;
  /** The CPU shown at saturation: below 1 when something else runs out first. */
  cpuAtCapacity: number;
  hasCpuSignal: boolean;
  /** The signal's window if its query has no range. Null derives it from the visit's length. */
  cpuWindowSeconds: number | null;

  calmPerSecond: number;
  surgePerSecond: number;
  rampSeconds: number;
  /** The crowd stops coming at this time. */
  surgeEnds: number;
  /** How the crowd divides among rooms, when the config names none. */
  roomWeights: number[];

  pages: number;
  /** Browsing fades with this time constant, and ends at the checkout. */
  browsingSeconds: number;
  /** The work of a checkout, in pages. */
  checkoutUnits: number;
  /** When in a visit the checkout comes. */
  checkoutAt: Interval;
  /** A visit starts up to this long after its pass is issued. */
  pickUpSeconds: number;
  /** The fraction of failed requests that are retried. */
  retries: number;

  /** How traffic divides among Envoys. */
  envoyWeights: number[];
  reportDelaySeconds: number;
  /** The fraction of reports that are lost at random. */
  reportLoss: number;
  /** The intervals in which one Envoy, or every one, serves requests but cannot report. */
  silences: (Interval & { envoy?: number })[];
}

/** The reference case: visitors go from 150 to 2,500 a second, and about 550 can be served. */
export const REFERENCE_SITE: Site = {
  pool: null,
  workSigma: 0.45,
  timeoutMs: 1000,
  coldCaches: { slowdown: 1, seconds: 30 },
  requestKinds: [],
  capacity: 10_500,
  corePerSecond: 150,
  otherJobs: 0,
  noShows: 0,
  serviceMs: 5,
  changes: [],
  stalls: [],
  pauses: 0,
  autoscaling: null,
  sharpness: 4,
  overloadSlowdown: 1,
  cpuAtCapacity: 1,
  hasCpuSignal: true,
  cpuWindowSeconds: null,
  calmPerSecond: 150,
  surgePerSecond: 2500,
  rampSeconds: 30,
  surgeEnds: Infinity,
  roomWeights: [1],
  pages: 7,
  browsingSeconds: 20,
  checkoutUnits: 5,
  checkoutAt: { from: 60, to: 120 },
  pickUpSeconds: 2,
  retries: 0.7,
  envoyWeights: [1],
  reportDelaySeconds: 1,
  reportLoss: 0,
  silences: [],
};

export const during = (second: number, { from, to }: Interval): boolean =>
  second >= from && second < to;

export function conditionsAt(site: Site, second: number): Conditions {
  const { capacity, corePerSecond, otherJobs, noShows, serviceMs } = site;
  const changes = site.changes.filter((change) => during(second, change));
  return Object.assign({ capacity, corePerSecond, otherJobs, noShows, serviceMs }, ...changes);
}

/** The same site with its capacity, core traffic and crowd all multiplied. */
export function resized(site: Site, factor: number): Site {
  const scaled = <Sized extends Partial<Conditions>>(sized: Sized): Sized => ({
    ...sized,
    ...(sized.capacity && { capacity: sized.capacity * factor }),
    ...(sized.corePerSecond && { corePerSecond: sized.corePerSecond * factor }),
  });
  const grown = (count: number): number => Math.max(1, Math.round(count * factor));
  return {
    ...scaled(site),
    pool: site.pool && { workers: grown(site.pool.workers), cores: grown(site.pool.cores) },
    changes: site.changes.map(scaled),
    calmPerSecond: site.calmPerSecond * factor,
    surgePerSecond: site.surgePerSecond * factor,
  };
}
