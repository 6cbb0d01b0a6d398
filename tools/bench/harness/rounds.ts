// Speed is reported as a ratio against a baseline from the same round, because absolute rates on a
// shared machine move by a factor of two between runs.
import { median } from "../../shared/statistics.ts";

/**
 * Measures every variant once a round, after one round of warm-up. The order rotates each round.
 *
 * @example const rates = await interleave(5, { bare: () => drive(bare), ours: () => drive(ours) });
 */
export async function interleave<Name extends string>(
  rounds: number,
  variants: Record<Name, () => Promise<number>>,
): Promise<Record<Name, number[]>> {
  const names = Object.keys(variants) as Name[];
  const results = Object.fromEntries(names.map((name) => [name, [] as number[]]));
  for (let round = 0; round <= rounds; round++) {
    const first = round % names.length;
    for (const name of [...names.slice(first), ...names.slice(0, first)]) {
      const result = await variants[name]();
      if (round > 0) results[name]?.push(result);
    }
  }
  return results as Record<Name, number[]>;
}

export interface Comparison {
  what: string;
  against: string;
  unit: string;
  /** One figure a round, from `interleave`. Higher is better. */
  ours: readonly number[];
  baseline: readonly number[];
  /** The lowest ratio that meets the target. */
  target?: number;
}

/** Prints the median of the rounds' ratios, with their range. */
export function printRatio({ what, against, unit, ours, baseline, target }: Comparison): void {
  const ratios = ours.map((figure, round) => figure / (baseline[round] ?? NaN));
  const ratio = median(ratios);
  const range = `${Math.min(...ratios).toFixed(2)}-${Math.max(...ratios).toFixed(2)}`;
  const [oursText, baselineText] = [ours, baseline].map((figures) =>
    Math.round(median(figures)).toLocaleString("en"),
  );
  const detail = `rounds ${range}; ${oursText} against ${baselineText} ${unit}`;
  const goal = target === undefined ? undefined : { text: `${target}×`, met: ratio >= target };
  printFigure(what, `${ratio.toFixed(2)}× ${against} (${detail})`, goal);
}

/** Prints any other figure, and whether it meets its target. */
export function printFigure(
  what: string,
  figure: string,
  target?: { text: string; met: boolean },
): void {
  const verdict = target && `  [target ${target.text}: ${target.met ? "met" : "MISSED"}]`;
  console.log(`${what}: ${figure}${verdict ?? ""}`);
}
