// Estimates the load that the backend can take, from how its latency responds to load.
import { z } from "zod";
import {
  AIM_IN_FLIGHT,
  BACK_OFF,
  DRIFT_SECONDS,
  GROWTH,
  LIMIT_USE,
  PROBE_CREEP,
  PROBE_SECONDS,
  SETTLE_SECONDS,
} from "./constants.ts";
import type { Load } from "./load.ts";
import type { Overload } from "./overload.ts";
import { movingAverage, windowGain } from "./window.ts";

const episodeSchema = z.object({
  /** It began with a stall, which says nothing about how much load the backend can take. */
  isStall: z.boolean(),
  /** Nobody was waiting when it began, so it was not the law that had raised the load. */
  isSudden: z.boolean(),
  /** The ceiling when it began. */
  unitsBefore: z.number().nullable(),
  /** The most units a second that the backend has served during it. */
  mostServed: z.number(),
  /** The seconds since one last looked overloaded, apart from those with the brake on. */
  calmSeconds: z.number(),
});

export const ceilingStateSchema = z.object({
  /** The load to stay under. It is null until the backend has been under pressure. */
  units: z.number().nullable().default(null),
  /** The load that the ceiling was last lowered to. */
  hitUnits: z.number().default(0),
  /** The seconds in which the ceiling was lowered. The more there were, the more slowly it rises. */
  secondsOfPressure: z.number().default(0),
  /** The seconds in which the backend has had spare capacity since the ceiling was last lowered. */
  secondsWithRoom: z.number().default(0),
  /** Moving averages over the seconds that did not look overloaded. */
  meanUnits: z.number().nullable().default(null),
  meanUtilisation: z.number().nullable().default(null),
  /** The overload in progress, which lasts through a few good seconds. */
  episode: episodeSchema.nullable().default(null),
});

export type CeilingState = z.output<typeof ceilingStateSchema>;

interface Conditions {
  pressure: number;
  /** The mean load of the last `SETTLE_SECONDS`. */
  sustainedUnits: number;
  isBraking: boolean;
  hasWaitingVisitors: boolean;
  hasTarget: boolean;
  visitSeconds: number;
}

/** One server with a mean of n requests in it is busy for n / (1 + n) of the time. */
const utilisationWith = (inFlight: number): number => inFlight / (1 + inFlight);
const utilisationAt = (pressure: number): number => utilisationWith(pressure * AIM_IN_FLIGHT);

/**
 * The requests in the backend, averaged by the utilisation that they imply. In a plain mean, the
 * long queue of one burst would count as if the server had been more than fully busy.
 */
export function usualInFlight({ meanUtilisation }: CeilingState): number {
  return meanUtilisation === null ? 0 : meanUtilisation / (1 - meanUtilisation);
}

export function averageLoad(state: CeilingState, load: Load): void {
  const gain = windowGain(load.answers);
  state.meanUnits = movingAverage(state.meanUnits, load.units, gain);
  state.meanUtilisation = movingAverage(
    state.meanUtilisation,
    utilisationWith(load.inFlight),
    gain,
  );
}

/** The load at which the pressure would be 1, if the backend were one server. */
export function estimatedUnits({ meanUnits }: CeilingState, pressure: number): number {
  const utilisation = utilisationAt(pressure);
  return utilisation > 0 ? ((meanUnits ?? 0) * utilisationAt(1)) / utilisation : Infinity;
}

function lower(state: CeilingState, units: number): void {
  if (state.units === null) state.secondsOfPressure = 0;
  state.hitUnits = Math.max(1, units);
  state.units = state.hitUnits;
  state.secondsOfPressure += 1;
  state.secondsWithRoom = 0;
}

/** True if the backend now carries, with ample spare capacity, the load that had overloaded it. */
function isTooLow(state: CeilingState, units: number, conditions: Conditions): boolean {
  const { pressure, sustainedUnits } = conditions;
  const isCarried = BACK_OFF * sustainedUnits > LIMIT_USE * units && pressure < 1 / 2;
  return isCarried && state.secondsWithRoom >= SETTLE_SECONDS;
}

/** The ceiling rises slowly at first and then faster, and sooner if little pressure had set it. */
function raise(state: CeilingState, units: number, conditions: Conditions): void {
  state.secondsWithRoom += 1;
  // A higher rate shows its whole load within one visit, so short visits allow quicker tests.
  const probeSeconds = Math.min(PROBE_SECONDS, conditions.visitSeconds);
  const period = Math.min(DRIFT_SECONDS, probeSeconds * state.secondsOfPressure);
  const growth = (PROBE_CREEP + 3 * (state.secondsWithRoom / period) ** 2) / period;
  // A little pressure is the only warning that a pool gives, so it slows the rise a lot.
  const raised = units * (1 + (1 - conditions.pressure) ** 3 * growth);
  state.units = raised > GROWTH * state.hitUnits ? null : raised;
  if (!isTooLow(state, units, conditions)) return;
  // A large pool shows no stretch until it is full, so without a target only this load is proven.
  state.hitUnits = conditions.sustainedUnits;
  state.units = conditions.hasTarget ? null : conditions.sustainedUnits;
}

/** In an overload the backend serves all that it can, which measures its capacity. */
function followOverload(
  state: CeilingState,
  overload: Overload,
  hasWaitingVisitors: boolean,
): void {
  const begun = {
    isStall: overload.isHanging,
    isSudden: !hasWaitingVisitors,
    unitsBefore: state.units,
    mostServed: 0,
  };
  const episode = { ...(state.episode ?? begun), calmSeconds: 0 };
  state.episode = episode;
  if (!overload.isConfirmed || episode.isStall) return;
  episode.mostServed = Math.max(episode.mostServed, overload.served);
  lower(state, BACK_OFF * Math.min(episode.mostServed, episode.unitsBefore ?? Infinity));
  if (episode.isSudden) state.secondsOfPressure = 1;
  state.meanUnits = Math.min(state.meanUnits ?? 0, state.hitUnits);
}

export function moveCeiling(state: CeilingState, overload: Overload, conditions: Conditions): void {
  const { pressure, isBraking, hasWaitingVisitors } = conditions;
  if (overload.reason !== null) return followOverload(state, overload, hasWaitingVisitors);
  if (state.episode !== null && !isBraking) {
    state.episode.calmSeconds += 1;
    if (state.episode.calmSeconds >= SETTLE_SECONDS) state.episode = null;
  }
  if (pressure > 1) {
    lower(state, Math.min(state.units ?? Infinity, estimatedUnits(state, pressure)));
  } else if (state.units !== null) {
    raise(state, state.units, conditions);
  }
}
