// Updates everything that the law knows about the backend from one second of traffic.
import { mean, pushNewest } from "../numbers.ts";
import { updateBrake } from "./brake.ts";
import { averageLoad, ceilingStateSchema, moveCeiling, usualInFlight } from "./ceiling.ts";
import { DRIFT_SECONDS, OVERLOAD_SECONDS, SETTLE_SECONDS } from "./constants.ts";
import { type Forecast, forecast, learnLoadByAge, learnShortfall } from "./forecast.ts";
import type { Observation, Policy, Traffic } from "./inputs.ts";
import { type Load, loadOf } from "./load.ts";
import { assessOverload, type Overload, type Second } from "./overload.ts";
import { highestPressure, type Pressure } from "./pressure.ts";
import { costsOf, forgetTimes, learnRoute, routeStateSchema } from "./routes.ts";
import { findSignalState, learnSignal } from "./signal-ceiling.ts";
import { isSlowWithoutLoad, slowSpellSchema } from "./slow-spell.ts";
import type { LawState } from "./state.ts";
import { learnTarget, targetsOf, targetStateSchema } from "./targets.ts";

export interface Measurements extends Forecast {
  load: Load;
  overload: Overload;
  pressure: Pressure;
}

/** Brings the state's lists in line with the reported routes and the configured targets. */
function beginSecond(state: LawState, traffic: Traffic, policy: Policy): Second {
  const known = new Map(state.routes.map((route) => [route.name, route]));
  state.routes = traffic.routes.map(
    ({ name }) => known.get(name) ?? routeStateSchema.parse({ name }),
  );
  const load = loadOf(traffic, costsOf(state.routes, policy.costlyRoutes));
  pushNewest(state.loads, load.units, DRIFT_SECONDS);
  const targets = targetsOf(state.targets, traffic, load, policy);
  state.targets = targets.map((target) => target.state);
  return { traffic, load, routes: state.routes, targets };
}

function updateAverages(
  state: LawState,
  { traffic, load, targets }: Second,
  hasWaitingVisitors: boolean,
): void {
  for (const counts of traffic.routes) {
    const route = state.routes.find(({ name }) => name === counts.name);
    if (route !== undefined) learnRoute(route, counts, hasWaitingVisitors);
  }
  for (const target of targets) learnTarget(target);
  averageLoad(state.ceiling, load);
  const fadedPeak = state.peakUnits * (1 - 1 / DRIFT_SECONDS);
  state.peakUnits = Math.max(fadedPeak, state.ceiling.meanUnits ?? 0);
}

/** Makes the times that come next the normal ones. */
function forgetLatency(state: LawState): void {
  for (const route of state.routes) forgetTimes(route);
  state.targets = state.targets.map(({ route }) =>
    targetStateSchema.parse({ route, isIdleProven: true }),
  );
  state.ceiling = ceilingStateSchema.parse({});
  state.slowSpell = null;
}

export function learn(
  state: LawState,
  observation: Observation,
  traffic: Traffic,
  policy: Policy,
): Measurements {
  const second = beginSecond(state, traffic, policy);
  const { load, routes, targets } = second;
  const overload = assessOverload(state.overload, second, policy);
  updateBrake(state.brake, overload, load);
  const isBraking = state.brake.units !== null;
  const hasWaitingVisitors = observation.waiting > 0;
  // The averages leave out overloaded seconds, so that a stall does not linger in them.
  const isCalm = overload.reason === null;
  if (isCalm) updateAverages(state, second, hasWaitingVisitors);

  const pressure = highestPressure(routes, usualInFlight(state.ceiling), targets, policy);
  // An overload starts a new spell, because it shows what the backend can serve now.
  const isNewOverload =
    state.overload.seconds === OVERLOAD_SECONDS && !state.ceiling.episode?.mostServed;
  const sustainedUnits = mean(state.loads.slice(0, SETTLE_SECONDS));
  const visitSeconds = state.forecast.visitSeconds ?? policy.assumedVisitSeconds;
  moveCeiling(state.ceiling, overload, {
    pressure: pressure.value,
    sustainedUnits,
    isBraking,
    hasWaitingVisitors,
    hasTarget: policy.targetMs !== null,
    visitSeconds,
  });
  const isSlow = state.ceiling.episode !== null || pressure.value > 1;
  if (!isSlow || isNewOverload) state.slowSpell = null;
  if (isSlow) {
    state.slowSpell ??= slowSpellSchema.parse({});
    const conditions = { overload, isAtMinRate: state.rate === policy.rate.min, visitSeconds };
    if (isSlowWithoutLoad(state.slowSpell, second, conditions, policy)) forgetLatency(state);
  }

  state.signals = observation.signals.flatMap(
    (signal) =>
      learnSignal(findSignalState(state.signals, signal), signal, state.loads, visitSeconds) ?? [],
  );
  // Retries in an overload would overstate the load of a pass, and an edge outage understate it.
  if (isCalm && !isBraking && !observation.isEdgeDown) learnLoadByAge(state.forecast, load);
  if (hasWaitingVisitors) {
    learnShortfall(state.forecast, state.rate ?? 0, observation.issuedPerSecond);
  }
  return {
    load,
    overload,
    pressure,
    ...forecast(state.forecast, load, policy.assumedVisitSeconds),
  };
}
