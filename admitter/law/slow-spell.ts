// Follows a spell in which the backend is too slow, to find out whether load is the cause.
import { z } from "zod";
import { BROKEN_MULTIPLE, RELAX_SECONDS, SETTLE_SECONDS, TARGET_USE } from "./constants.ts";
import { p99Ms } from "./histogram.ts";
import type { Policy } from "./inputs.ts";
import type { Overload, Second } from "./overload.ts";
import { inForceMs } from "./targets.ts";

export const slowSpellSchema = z.object({
  /** The most units a second that the backend has served during the spell. */
  mostServed: z.number().default(0),
  secondsAtMinRate: z.number().default(0),
  /** Under a light load, this counts up for each slow second and down for each good one. */
  slowSeconds: z.number().default(0),
});

type SlowSpell = z.output<typeof slowSpellSchema>;

interface Conditions {
  overload: Overload;
  isAtMinRate: boolean;
  visitSeconds: number;
}

/**
 * Returns true once the backend has stayed slow under a light load. The load is light when it has
 * halved, or when the rate has been at its minimum for a whole visit.
 */
export function isSlowWithoutLoad(
  spell: SlowSpell,
  { load, targets }: Second,
  { overload, isAtMinRate, visitSeconds }: Conditions,
  policy: Policy,
): boolean {
  spell.mostServed = Math.max(spell.mostServed, overload.served);
  spell.secondsAtMinRate = isAtMinRate ? spell.secondsAtMinRate + 1 : 0;
  if (load.answers === 0) return false;

  const hasHalved = Math.max(load.units + load.shed, overload.served) <= spell.mostServed / 2;
  const isLight = hasHalved || spell.secondsAtMinRate > visitSeconds;
  const missed = targets.filter(
    (it) => (p99Ms(it.latency) ?? 0) > TARGET_USE * inForceMs(it, policy),
  );
  const mayNotRelax = missed.some(
    ({ latency, configuredMs }) =>
      !policy.mayRelax || (p99Ms(latency) ?? 0) > BROKEN_MULTIPLE * configuredMs,
  );
  const isSlow = missed.length > 0 || (policy.targetMs === null && overload.isStretched);
  const step = isSlow ? 1 : -1;
  const isCounted = isLight && !overload.isFailing && !mayNotRelax;
  spell.slowSeconds = isCounted ? Math.max(0, spell.slowSeconds + step) : 0;
  return spell.slowSeconds >= (targets.length > 0 ? RELAX_SECONDS : SETTLE_SECONDS);
}
