// The control law in the simulator, on every named scenario, against the targets that it has.
import { FIGURES } from "../../simulator/report/figures.ts";
import { type Scenario, SCENARIOS } from "../../simulator/scenarios.ts";
import { misses, type Score } from "../../simulator/score.ts";
import { simulate } from "../../simulator/simulate.ts";
import { formatTable } from "../../../service/terminal-table.ts";

const SEEDS = [1, 2, 3];

function worst(scores: Score[], key: keyof Score): number | null {
  const values = scores.map((score) => score[key] ?? Infinity);
  const value = key === "purchases" ? Math.min(...values) : Math.max(...values);
  return value === Infinity ? null : value;
}

function verdict(scores: Score[], { targets }: Scenario): string {
  if (targets === undefined) return "none";
  const missed = new Set(scores.flatMap((score) => misses(score, targets)));
  return missed.size === 0 ? "met" : `MISSED ${[...missed].join(", ")}`;
}

const rows = Object.entries<Scenario>(SCENARIOS).map(([name, scenario]) => {
  const scores = SEEDS.map((seed) => simulate(scenario, seed).law.score);
  const figures = FIGURES.map(({ key, show }) => show(worst(scores, key)));
  return [name, ...figures, verdict(scores, scenario)];
});
const header = [`worst of ${SEEDS.length} seeds`, ...FIGURES.map(({ label }) => label), "targets"];
console.log(formatTable([header, ...rows]));
