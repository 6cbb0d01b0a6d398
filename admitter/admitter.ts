// Collects Envoy reports, room reports and signals, and runs the control law on them each second.
import type { FilterReport, Share } from "../contracts/messages/filter.ts";
import type { ServiceContext } from "../service/service.ts";
import { Campaigns } from "./campaigns.ts";
import { Fleet, LEASE_MS } from "./fleet/fleet.ts";
import { grantShare } from "./fleet/shares.ts";
import { SILENT_SECONDS } from "./law/constants.ts";
import { MAX_PASS_AGE_SECONDS, recordIssued } from "./law/forecast.ts";
import { policyFrom } from "./law/inputs.ts";
import { decide, type Decision } from "./law/law.ts";
import { initialState, type LawState } from "./law/state.ts";
import { mean, rounded } from "./numbers.ts";
import { RemovedRooms } from "./rooms/removed-rooms.ts";
import { RATE_VALID_MS, Rooms } from "./rooms/rooms.ts";
import { Services } from "./services.ts";
import { Signals } from "./signals/signals.ts";
import { RecentLatency } from "./status/recent-latency.ts";
import { RecentRoutes } from "./status/recent-routes.ts";
import type { Saved, StateFile } from "./store/state-file.ts";

/** A change of the rate below this fraction, with the same cause, is logged only at debug level. */
const LOGGED_CHANGE = 0.2;
const FRESH_STATE_SECONDS = 30;
const GRACE_SECONDS = 3;

/**
 * Updates a saved state for the time that the admitter was down. Rooms kept admitting then, at
 * their last rate and later at their fallback, so those passes are added to the forecast.
 */
function resumeState({ law, savedAtMs }: Saved, setFallback: number): LawState {
  const fallbackPerSecond = setFallback || (law.provenRate ?? 0);
  const gapSeconds = Math.min((Date.now() - savedAtMs) / 1000, MAX_PASS_AGE_SECONDS);
  const recentRate = mean(law.forecast.issued.slice(0, RATE_VALID_MS / 1000));
  for (let second = 1; second < gapSeconds; second++) {
    const isFallback = second * 1000 > RATE_VALID_MS;
    recordIssued(law.forecast, isFallback ? Math.min(recentRate, fallbackPerSecond) : recentRate);
  }
  // An Envoy's traffic is known only from its second report, so a recent state gets extra time
  // before reports count as missing. An older state gets none, so its rate is cut and its brake opens.
  law.silentSeconds = gapSeconds < FRESH_STATE_SECONDS ? -GRACE_SECONDS : SILENT_SECONDS - 1;
  return law;
}

export class Admitter {
  readonly context: ServiceContext;
  readonly startedAt = new Date();
  readonly fleet = new Fleet();
  readonly recentLatency = new RecentLatency();
  readonly recentRoutes = new RecentRoutes();
  readonly signals: Signals;
  readonly campaigns: Campaigns;
  readonly services: Services;
  readonly rooms: Rooms;
  readonly removedRooms: RemovedRooms;
  readonly law: LawState;
  decision: Decision;
  decidedAt = new Date();
  readonly #file: StateFile;
  readonly #expected: { envoys: number; untilMs: number };
  #logged: Decision | null = null;

  constructor(
    context: ServiceContext,
    file: StateFile,
    saved: Saved | null,
    stopping: AbortSignal,
  ) {
    const controlKey = context.secrets.key("SURGEGATE_CONTROL_KEY");
    const setFallback = policyFrom(context.loaded().config).rate.fallback;
    this.context = context;
    this.#file = file;
    this.#expected = { envoys: saved?.envoys ?? 0, untilMs: performance.now() + LEASE_MS };
    this.signals = new Signals(context);
    this.campaigns = new Campaigns(context, controlKey);
    this.services = new Services(context);
    const edgeContext = { context, controlKey, stopping };
    this.rooms = new Rooms(edgeContext, this.campaigns, saved?.overrides ?? {});
    this.removedRooms = new RemovedRooms(edgeContext);
    this.law = saved === null ? initialState() : resumeState(saved, setFallback);
    this.decision = this.#decide(null);
  }

  /** Records an Envoy's report and returns its share, or null if there are too many Envoys. */
  answerReport(report: FilterReport): Share | null {
    const nowMs = performance.now();
    const envoy = this.fleet.record(report, nowMs);
    if (envoy === null) return null;
    const reporting = this.fleet.reporting(nowMs);
    const expected = nowMs < this.#expected.untilMs ? this.#expected.envoys : 0;
    return grantShare(envoy, reporting, {
      config: this.context.loaded().config,
      brakeUnits: this.decision.brakeUnits,
      unreportedEnvoys: Math.max(0, expected - reporting.length),
    });
  }

  /** Decides the rate and sends it to the rooms, without waiting for a slow one. */
  tick(): void {
    this.decision = this.#decide(this.decision);
    this.decidedAt = new Date();
    this.#log(this.decision);
    for (const room of this.rooms.all()) void this.rooms.sendRate(room);
  }

  #decide(previous: Decision | null): Decision {
    const traffic = this.fleet.takeTraffic(performance.now());
    this.recentLatency.add(traffic?.latency);
    if (traffic !== null) this.recentRoutes.add(traffic.routes);
    const observation = { traffic, signals: this.signals.readings(), ...this.rooms.observe() };
    const decision = decide(
      this.law,
      observation,
      policyFrom(this.context.loaded().config),
      previous,
    );
    this.rooms.totalPerSecond = decision.admitPerSecond;
    this.rooms.totalFallbackPerSecond = decision.fallbackPerSecond;
    return decision;
  }

  #log(decision: Decision): void {
    const { admitPerSecond, cause, signal, reason, brakeUnits } = decision;
    const last = this.#logged;
    const change = last === null ? 1 : Math.abs(admitPerSecond / last.admitPerSecond - 1);
    const isNotable = change > LOGGED_CHANGE || cause !== last?.cause || signal !== last.signal;
    if (isNotable) this.#logged = decision;
    const fields = { admitPerSecond: rounded(admitPerSecond), cause, signal, reason, brakeUnits };
    this.context.log[isNotable ? "info" : "debug"](fields, "decided the rate");
  }

  save(): Promise<void> {
    return this.#file.write({
      law: this.law,
      overrides: Object.fromEntries(this.rooms.overrides),
      envoys: this.fleet.reporting(performance.now()).length,
    });
  }
}
