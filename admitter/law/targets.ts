// Follows the P99 of the requests that the config sets a latency target for.
import { z } from "zod";
import { LATENCY_BUCKETS } from "../../contracts/messages/filter.ts";
import { addLists, clamp, pushNewest, sum } from "../numbers.ts";
import {
  ENOUGH_ANSWERS,
  LIGHT_REQUESTS,
  MIN_WINDOW_SECONDS,
  P99_BATCHES,
  RELAX_FROM,
  TARGET_USE,
  WINDOW_ANSWERS,
} from "./constants.ts";
import { p99Ms } from "./histogram.ts";
import type { Policy, Traffic } from "./inputs.ts";
import type { Load } from "./load.ts";
import { movingAverage } from "./window.ts";

export const targetStateSchema = z.object({
  /** Null for `targets.latencyP99`, which covers the routes that have no target of their own. */
  route: z.string().nullable(),
  /** The answers since the last batch was closed. A batch is one second, or longer on a quiet site. */
  batch: z
    .object({ times: z.array(z.number()), seconds: z.number() })
    .nullable()
    .default(null),
  /** The P99 of each of the last batches, newest first. */
  recentP99sMs: z.array(z.number()).default(() => []),
  /** The moving average of their median, and the lowest that this has been. */
  p99Ms: z.number().nullable().default(null),
  idleP99Ms: z.number().nullable().default(null),
  /** True if the idle P99 was learned under light load. Only then may the target be relaxed. */
  isIdleProven: z.boolean(),
});

export type TargetState = z.output<typeof targetStateSchema>;

export interface Target {
  state: TargetState;
  configuredMs: number;
  /** This second's answers. */
  latency: number[];
}

/** Pairs each target in the config with its state and with this second's answers. */
export function targetsOf(
  states: TargetState[],
  traffic: Traffic,
  load: Load,
  policy: Policy,
): Target[] {
  const { routeTargetsMs, targetMs } = policy;
  const configured = new Map<string | null, number>(routeTargetsMs);
  if (targetMs !== null) configured.set(null, targetMs);
  const isIdleProven = load.gatedRequests <= LIGHT_REQUESTS;
  return [...configured].map(([route, configuredMs]) => {
    const covered = traffic.routes.filter(
      ({ name }) => route === (routeTargetsMs.has(name) ? name : null),
    );
    return {
      state:
        states.find((state) => state.route === route) ??
        targetStateSchema.parse({ route, isIdleProven }),
      configuredMs,
      latency: addLists(
        covered.map(({ latency }) => latency),
        LATENCY_BUCKETS,
      ),
    };
  });
}

/** A target that the idle backend can barely meet is relaxed to twice the idle P99. */
export function inForceMs(
  { state, configuredMs }: Omit<Target, "latency">,
  policy: Policy,
): number {
  const idleMs = policy.mayRelax && state.isIdleProven ? (state.idleP99Ms ?? 0) : 0;
  return idleMs > RELAX_FROM * configuredMs ? 2 * idleMs : configuredMs;
}

export function configuredTargetMs(route: string | null, policy: Policy): number | null {
  return route === null ? policy.targetMs : (policy.routeTargetsMs.get(route) ?? null);
}

/** The target in force for one route, or with null for all others. It is null if none is set. */
export function targetInForceMs(
  states: TargetState[],
  route: string | null,
  policy: Policy,
): number | null {
  const configuredMs = configuredTargetMs(route, policy);
  const state = states.find((each) => each.route === route);
  return configuredMs !== null && state ? inForceMs({ state, configuredMs }, policy) : configuredMs;
}

export function learnTarget({ state, latency }: Target): void {
  const times = addLists([state.batch?.times ?? [], latency], LATENCY_BUCKETS);
  const seconds = (state.batch?.seconds ?? 0) + 1;
  const answers = sum(times);
  const isFull = answers >= ENOUGH_ANSWERS || (answers > 0 && seconds >= MIN_WINDOW_SECONDS);
  state.batch = isFull ? null : { times, seconds };
  if (!isFull) return;

  const { recentP99sMs } = state;
  pushNewest(recentP99sMs, p99Ms(times) ?? 0, P99_BATCHES);
  const medianMs = recentP99sMs.toSorted((a, b) => a - b)[Math.floor(recentP99sMs.length / 2)] ?? 0;
  if (recentP99sMs.length < P99_BATCHES) Object.assign(state, { p99Ms: null, idleP99Ms: null });
  const gain = clamp(answers / WINDOW_ANSWERS, 1 / MIN_WINDOW_SECONDS, 1);
  state.p99Ms = movingAverage(state.p99Ms, medianMs, gain);
  state.idleP99Ms = Math.min(state.idleP99Ms ?? Infinity, state.p99Ms);
}

/** It is 0 at the idle P99, and 1 at the P99 that the law steers to. */
export function targetPressure(target: Target, policy: Policy): number {
  const targetMs = inForceMs(target, policy);
  const idleMs = Math.min(target.state.idleP99Ms ?? 0, targetMs / 2);
  return Math.max(0, (target.state.p99Ms ?? 0) - idleMs) / (TARGET_USE * targetMs - idleMs);
}
