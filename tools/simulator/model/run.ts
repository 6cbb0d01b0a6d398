// Simulates a site second by second: the arrivals, the lines, the filters and the backend.
import { clamp, type Decision, p99Ms, sum, sumOf } from "../../../admitter/index.ts";
import type { Random } from "../../shared/random.ts";
import { CALM_SECONDS, type Conditions, conditionsAt, type Site, SURGE_SECONDS } from "../site.ts";
import { Backend } from "./backend.ts";
import { countsOf } from "./counts.ts";
import { drawKinds, kindsAt } from "./request-kinds.ts";
import { poisson } from "./noise.ts";
import type { Line, RateController } from "./controllers.ts";
import { type Requests, Visitors } from "./visitors.ts";

export interface Second {
  /** Counted from the start of the surge, so the seconds before it are negative. */
  second: number;
  arrivals: number;
  waiting: number;
  rate: number;
  issued: number;
  asked: Requests;
  /** The requests that were shed or timed out. */
  lost: Requests;
  /** The load sent to the backend, at its true cost. */
  units: number;
  p99Ms: number;
  /** The mean time that requests lost to other requests, and that their own work took. */
  delayMs: number;
  workMs: number;
  utilisation: number;
  cpu: number;
  conditions: Conditions;
  decision: Decision | null;
}

function arrivalRateAt(site: Site, second: number): number {
  const surging = second < site.surgeEnds ? clamp(second / site.rampSeconds, 0, 1) : 0;
  return site.calmPerSecond + (site.surgePerSecond - site.calmPerSecond) * surging;
}

/** As measured: a room with a line admits a little under its rate, as called visitors have to poll. */
const SHORTFALL = { share: 0.28, most: 0.4 };

function admit(line: Line, arrivals: number, rate: number): void {
  const present = line.waiting + arrivals;
  const shortfall = line.waiting > 0 ? Math.min(SHORTFALL.most, SHORTFALL.share * rate) : 0;
  const issued = Math.min(present, rate - shortfall);
  Object.assign(line, { arrivals, issued, waiting: present - issued });
}

export function run(site: Site, controller: RateController, random: Random): Second[] {
  const visitors = new Visitors(site, random);
  const backend = new Backend(site, random);
  const lines = site.roomWeights.map((weight) => ({ weight, arrivals: 0, waiting: 0, issued: 0 }));

  function runSecond(second: number): Second {
    const conditions = conditionsAt(site, second);
    const rates = controller.rates(lines);
    for (const [room, line] of lines.entries()) {
      admit(line, poisson(arrivalRateAt(site, second) * line.weight, random), rates[room] ?? 0);
    }
    const issued = sumOf(lines, (line) => line.issued);
    const { askedByAge, ...asked } = visitors.ask(issued * (1 - conditions.noShows));

    const core = poisson(conditions.corePerSecond, random);
    const { checkout, browse } = controller.forward(asked, second);
    const kinds = kindsAt(site, second);
    const sent = drawKinds(kinds, { core, checkout, browse }, random);
    const requests = sum(sent);
    const units = sum(kinds.map((kind, index) => kind.units * (sent[index] ?? 0)));
    const served = backend.serve(kinds, sent, second, conditions);
    const { timedOut, cpu, capacity, delayMs, workMs, utilisation } = served;
    const failed = Math.min(1, timedOut / Math.max(1, requests));

    const shed = {
      checkout: Math.max(0, asked.checkout - checkout),
      browse: Math.max(0, asked.browse - browse),
    };
    const lost = {
      checkout: shed.checkout + checkout * failed,
      browse: shed.browse + browse * failed,
    };
    visitors.fail({
      checkout: lost.checkout / Math.max(1, asked.checkout),
      browse: lost.browse / Math.max(1, asked.browse),
    });
    const counts = countsOf({ kinds, sent, askedByAge, shed, served });
    controller.observe(second, counts, cpu, lines);

    return {
      second,
      arrivals: sumOf(lines, (line) => line.arrivals),
      waiting: sumOf(lines, (line) => line.waiting),
      rate: sum(rates),
      issued,
      asked,
      lost,
      units,
      p99Ms: p99Ms(counts.totals.latency) ?? 0,
      delayMs,
      workMs,
      utilisation,
      cpu,
      conditions: { ...conditions, capacity },
      decision: controller.decision,
    };
  }

  return Array.from({ length: CALM_SECONDS + SURGE_SECONDS }, (_, at) =>
    runSecond(at - CALM_SECONDS),
  );
}
