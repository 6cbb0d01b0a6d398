// The control law in the simulator, on random sites that no tuning saw.
// Seeds 1 to 100 and 10,001 to 10,100 have been used for tuning.
import { randomSite } from "../../simulator/random-site.ts";
import { FIGURES } from "../../simulator/report/figures.ts";
import { isGood } from "../../simulator/score.ts";
import { simulate } from "../../simulator/simulate.ts";
import { median } from "../../shared/statistics.ts";
import { printFigure } from "../harness/rounds.ts";

const FIRST_SEED = Number(process.argv[2] ?? 20_001);
const SITES = 100;

const scores = Array.from({ length: SITES }, (_, index) => {
  const seed = FIRST_SEED + index;
  return simulate({ about: "", site: randomSite(seed) }, seed).law.score;
});

for (const { key, label, show } of FIGURES) {
  const sorted = scores.map((score) => score[key] ?? Infinity).toSorted((a, b) => a - b);
  const worstDecile = sorted.at(key === "purchases" ? SITES / 10 - 1 : -SITES / 10) ?? null;
  const target = key === "purchases" ? { text: "90%", met: median(sorted) >= 90 } : undefined;
  printFigure(label, `median ${show(median(sorted))}, tenth worst ${show(worstDecile)}`, target);
}
const good = scores.filter(isGood).length;
printFigure("good sites", `${good} of ${SITES}`, { text: "80", met: good >= 80 });
