// The two controllers that can set the rate in a run: a fixed rate, or the admitter's own code
// behind modelled Envoys.
import * as admitter from "../../../admitter/index.ts";
import type { Config } from "../../../contracts/config/config.ts";
import { CHECKOUT_UNITS, type Share } from "../../../contracts/messages/filter.ts";
import type { Random } from "../../shared/random.ts";
import { CALM_SECONDS, during, type Site } from "../site.ts";
import { addCounts, type Counts, NO_COUNTS } from "./counts.ts";
import { normal } from "./noise.ts";
import type { Requests } from "./visitors.ts";

export interface Line {
  arrivals: number;
  waiting: number;
  issued: number;
}

export interface RateController {
  /** Each room's rate for the coming second. */
  rates(lines: Line[]): number[];
  /** The requests that the filters let through. */
  forward(asked: Requests, second: number): Requests;
  observe(second: number, counts: Counts, cpu: number, lines: Line[]): void;
  decision: admitter.Decision | null;
}

const demandOf = ({ arrivals, waiting }: Line): number => admitter.roomDemand(arrivals, waiting);

export function fixedRate(perSecond: number): RateController {
  const unbounded = { min: 0, max: Infinity };
  return {
    rates: (lines) =>
      admitter.splitRate(
        perSecond,
        lines.map((line) => ({ ...unbounded, demand: demandOf(line) })),
      ),
    forward: (asked) => asked,
    observe: () => {},
    decision: null,
  };
}

/** Checkouts are served first, under the share and under the brake. */
function throughFilter(asked: Requests, requests: number, units: number): Requests {
  const checkout = Math.min(asked.checkout, requests, units / CHECKOUT_UNITS);
  const browse = Math.min(asked.browse, requests - checkout, units - checkout * CHECKOUT_UNITS);
  return { checkout, browse: Math.max(0, browse) };
}

interface ModelEnvoy {
  weight: number;
  counts: Counts;
  share: Share | null;
  sharedAt: number;
}

/** The CPU signal is a delayed mean over a window, as in Prometheus. It scales with the visit. */
const CPU_WINDOW = { ofVisit: 1 / 8, min: 3, max: 15 };
const CPU_NOISE = 0.02;

export class AdmitterController implements RateController {
  readonly #site: Site;
  readonly #config: Config;
  readonly #random: Random;
  readonly #policy: ReturnType<typeof admitter.policyFrom>;
  readonly #state = admitter.initialState();
  readonly #fleet = new admitter.Fleet();
  readonly #envoys: ModelEnvoy[];
  readonly #unreported: Counts[] = [];
  readonly #cpus: number[] = [];
  decision: admitter.Decision | null = null;

  constructor(site: Site, config: Config, random: Random) {
    this.#site = site;
    this.#config = config;
    this.#random = random;
    this.#policy = admitter.policyFrom(config);
    const beforeFirstReport = { counts: NO_COUNTS, share: null, sharedAt: 0 };
    this.#envoys = site.envoyWeights.map((weight) => ({ weight, ...beforeFirstReport }));
  }

  rates(lines: Line[]): number[] {
    if (this.#policy.hasNoWaitingRoom) return lines.map(() => Infinity);
    const bounds = Object.values(this.#config.rooms).map((room) => room.admitPerSecond);
    const requests = lines.map((line, room) => {
      const { min = 0, max = 0 } = bounds[room] ?? {};
      return { min, max, demand: demandOf(line) };
    });
    return admitter.splitRate(this.decision?.admitPerSecond ?? this.#policy.rate.start, requests);
  }

  forward(asked: Requests, second: number): Requests {
    const parts = this.#envoys.map(({ weight, share, sharedAt }) => {
      const own = { checkout: asked.checkout * weight, browse: asked.browse * weight };
      if (share === null) return own;
      const isValid = (second - sharedAt) * 1000 <= share.validForMs;
      if (!isValid) return throughFilter(own, share.fallbackRequestsPerSecond, Infinity);
      return throughFilter(own, share.requestsPerSecond, share.unitsPerSecond ?? Infinity);
    });
    return {
      checkout: admitter.sumOf(parts, (part) => part.checkout),
      browse: admitter.sumOf(parts, (part) => part.browse),
    };
  }

  #isLost(index: number, second: number): boolean {
    const { silences, reportLoss } = this.#site;
    const silent = silences.some((it) => during(second, it) && (it.envoy ?? index) === index);
    return silent || this.#random() < reportLoss;
  }

  #readSignals(): admitter.SignalReading[] {
    const { ofVisit, min, max } = CPU_WINDOW;
    const suited = Math.round(admitter.clamp(this.#policy.assumedVisitSeconds * ofVisit, min, max));
    const usual = this.#site.cpuWindowSeconds ?? suited;
    const lag = Math.min(Math.floor(usual / 4), this.#cpus.length - 1);
    return this.#config.targets.signals.map(({ name, limit, unit, query }) => {
      const windowSeconds = admitter.windowSeconds(query);
      const shown = admitter.mean(this.#cpus.slice(lag, lag + (windowSeconds ?? usual)));
      const value = shown * (1 + CPU_NOISE * normal(this.#random));
      return { name, query, limit, unit, windowSeconds, value };
    });
  }

  observe(second: number, counts: Counts, cpu: number, lines: Line[]): void {
    const nowMs = (second + CALM_SECONDS + 1) * 1000;
    admitter.pushNewest(this.#cpus, cpu, 330);
    // A report covers the second that just ended, so a `reportDelaySeconds` of 1 adds no delay
    // here.
    this.#unreported.push(counts);
    const isDue = this.#unreported.length >= this.#site.reportDelaySeconds;
    const reported = (isDue && this.#unreported.shift()) || NO_COUNTS;

    for (const [index, envoy] of this.#envoys.entries()) {
      envoy.counts = addCounts(envoy.counts, reported, envoy.weight);
      if (this.#isLost(index, second)) continue;
      const identity = { instance: `envoy-${index}`, configVersion: "", keyFingerprints: [] };
      const report = { ...identity, uptimeMs: nowMs, nowMs, ...envoy.counts };
      const member = this.#fleet.record(report, nowMs);
      const brakeUnits = this.decision?.brakeUnits ?? null;
      const fleetLimits = { config: this.#config, brakeUnits, unreportedEnvoys: 0 };
      envoy.share =
        member && admitter.grantShare(member, this.#fleet.reporting(nowMs), fleetLimits);
      envoy.sharedAt = second;
    }

    const observation = {
      traffic: this.#fleet.takeTraffic(nowMs),
      signals: this.#readSignals(),
      issuedPerSecond: admitter.sumOf(lines, (line) => line.issued),
      arrivalsPerSecond: admitter.sumOf(lines, (line) => line.arrivals),
      waiting: admitter.sumOf(lines, (line) => line.waiting),
    };
    this.decision = admitter.decide(this.#state, observation, this.#policy, this.decision);
  }
}
