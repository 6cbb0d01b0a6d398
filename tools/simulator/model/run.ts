// Simulates a site second by second: the arrivals, the lines, the filters and the backend.
import { clamp, type Decision, NO_TOTALS, p99Ms, sum, sumOf } from "../../../admitter/index.ts";
import type { Random } from "../../shared/random.ts";
import { CALM_SECONDS, type Conditions, conditionsAt, type Site, SURGE_SECONDS } from "../site.ts";
import { Backend } from "./backend.ts";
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
  /** The load sent to the backend, with checkouts at their true cost. */
  units: number;
  p99Ms: number;
  cpu: number;
  conditions: Conditions;
  decision: Decision | null;
}

function arrivalRateAt(site: Site, second: number): number {
  const surging = second < site.surgeEnds ? clamp(second / site.rampSeconds, 0, 1) : 0;
  return site.calmPerSecond + (site.surgePerSecond - site.calmPerSecond) * surging;
}

function admit(line: Line, arrivals: number, rate: number): void {
  const present = line.waiting + arrivals;
  const issued = Math.min(present, rate);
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
    const { unitsByPassAge, ...asked } = visitors.ask(issued * (1 - conditions.noShows));

    const core = poisson(conditions.corePerSecond, random);
    const { checkout, browse } = controller.forward(asked, second);
    const requests = core + checkout + browse;
    const units = core + checkout * site.checkoutUnits + browse;
    const { timedOut, cpu, capacity, latency } = backend.serve(requests, units, second, conditions);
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
    const forwarded = { core, checkout, browse };
    const counts = { forwarded, shed, overloadErrors: timedOut, latency, unitsByPassAge };
    controller.observe(second, { ...NO_TOTALS, ...counts }, cpu, lines);

    return {
      second,
      arrivals: sumOf(lines, (line) => line.arrivals),
      waiting: sumOf(lines, (line) => line.waiting),
      rate: sum(rates),
      issued,
      asked,
      lost,
      units,
      p99Ms: p99Ms(latency) ?? 0,
      cpu,
      conditions: { ...conditions, capacity },
      decision: controller.decision,
    };
  }

  return Array.from({ length: CALM_SECONDS + SURGE_SECONDS }, (_, at) =>
    runSecond(at - CALM_SECONDS),
  );
}
