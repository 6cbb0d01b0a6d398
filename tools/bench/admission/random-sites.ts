// The control law in the simulator, on random sites that no tuning saw. Seeds 1 to 200 and 10,001 to
// 30,100 are not held out. `--curves` draws large sites that have a target and a signal.
import { parseArgs } from "node:util";
import { randomCurveSite } from "../../simulator/random-curve-site.ts";
import { randomSite } from "../../simulator/random-site.ts";
import { FIGURES } from "../../simulator/report/figures.ts";
import { isGood } from "../../simulator/score.ts";
import { simulate } from "../../simulator/simulate.ts";
import { median } from "../../shared/statistics.ts";
import { printFigure } from "../harness/rounds.ts";

const SITES = 100;

const { values: options, positionals } = parseArgs({
  options: { curves: { type: "boolean" } },
  allowPositionals: true,
});
const firstSeed = Number(positionals[0] ?? 40_001);
const drawSite = options.curves ? randomCurveSite : randomSite;
const targets = options.curves ? { median: 90, good: 80 } : { median: 94, good: 90 };

const scores = Array.from({ length: SITES }, (_, index) => {
  const seed = firstSeed + index;
  return simulate({ about: "", site: drawSite(seed) }, seed).law.score;
});

for (const { key, label, show } of FIGURES) {
  const sorted = scores.map((score) => score[key] ?? Infinity).toSorted((a, b) => a - b);
  const worstDecile = sorted.at(key === "purchases" ? SITES / 10 - 1 : -SITES / 10) ?? null;
  const target = { text: `${targets.median}%`, met: median(sorted) >= targets.median };
  const figure = `median ${show(median(sorted))}, tenth worst ${show(worstDecile)}`;
  printFigure(label, figure, key === "purchases" ? target : undefined);
}
const good = scores.filter(isGood).length;
printFigure("good sites", `${good} of ${SITES}`, {
  text: `${targets.good}`,
  met: good >= targets.good,
});
