// Prints the results of a stock app's run, each against its target.
import { mean } from "../../../../admitter/index.ts";
import { percentile } from "../../../shared/statistics.ts";
import { printFigure } from "../../harness/rounds.ts";
import type { Capacity, PageCost } from "./capacity.ts";
import {
  isOnTarget,
  losses,
  LOWEST_SHARE,
  P99_LIMIT_MS,
  p99Ms,
  percent,
  purchaseShare,
  rateRange,
  secondsUntil,
} from "./figures.ts";
import type { SurgeSecond } from "./surge.ts";

const MAX_SPREAD = 0.25;

export interface Phase {
  name: string;
  seconds: SurgeSecond[];
  /** Purchases a second that the CPU could serve in this phase. */
  capacity: number;
  /** The time allowed for reaching the target. */
  settleSeconds: number;
  /** Purchases and the rate are judged from this second on. It defaults to `settleSeconds`. */
  scoredFrom?: number;
  maxLostShare: number;
  /** A phase that starts in overload is on target only once the overload has ended. */
  startsOverloaded?: boolean;
}

export function printCapacity(name: string, { purchasesPerSecond, appCpu }: Capacity): void {
  const figure = `${purchasesPerSecond.toFixed(2)} purchases a second`;
  printFigure(name, `${figure} (the app got ${percent(appCpu)} of the core)`);
}

export function printPageCosts(name: string, visits: number, costs: PageCost[]): void {
  for (const [page, group] of Map.groupBy(costs, (cost) => cost.page)) {
    const times = group.map(({ cpuMs }) => cpuMs);
    const range = [10, 90].map((rank) => percentile(times, rank).toFixed(1)).join(" to ");
    const often = `${(times.length / visits).toFixed(0)} a visit`;
    printFigure(`${name}, CPU of ${page}`, `${mean(times).toFixed(1)} ms (${range}), ${often}`);
  }
}

function printTimeToTarget(phase: Phase): void {
  const { name, seconds, capacity, settleSeconds, maxLostShare, startsOverloaded } = phase;
  const reached = secondsUntil(seconds, (window) => {
    const share = purchaseShare(window, capacity);
    if (!startsOverloaded) return share >= LOWEST_SHARE;
    const { lost, admitted } = losses(window);
    return isOnTarget(share) && lost <= maxLostShare * admitted && p99Ms(window) < P99_LIMIT_MS;
  });
  printFigure(
    `${name}, ${startsOverloaded ? "back on target" : "65% reached"} after`,
    reached === Infinity ? "never" : `${reached} s`,
    { text: `${settleSeconds} s`, met: reached <= settleSeconds },
  );
}

export function printPhase(phase: Phase): void {
  const { name, seconds, capacity, maxLostShare, startsOverloaded } = phase;
  const { scoredFrom = phase.settleSeconds } = phase;
  // A run that was cut short has no settled part, so its second half stands in.
  const from = seconds.length > scoredFrom ? scoredFrom : Math.floor(seconds.length / 2);
  const settled = seconds.slice(from);
  const when = `from ${from} to ${seconds.length} s`;

  const share = purchaseShare(settled, capacity);
  printFigure(`${name}, purchases ${when}`, `${percent(share)} of what the CPU can serve`, {
    text: "65% to 85%",
    met: isOnTarget(share),
  });
  const appCpu = mean(settled.map((second) => second.appCpu));
  printFigure(`${name}, the app's CPU ${when}`, `${percent(appCpu)} of a whole core`);
  printTimeToTarget(phase);

  const { lost, admitted } = losses(seconds);
  printFigure(
    `${name}, admitted visitors lost`,
    `${percent(lost / admitted)} (${lost} of ${admitted})`,
    {
      text: percent(maxLostShare),
      met: lost <= maxLostShare * admitted,
    },
  );

  const [whole, late] = [p99Ms(seconds), p99Ms(settled)];
  printFigure(`${name}, P99`, `${whole.toFixed(0)} ms in all, ${late.toFixed(0)} ms ${when}`, {
    text: startsOverloaded ? "under 1 s once settled" : "under 1 s",
    met: (startsOverloaded ? late : Math.max(whole, late)) < P99_LIMIT_MS,
  });

  const { lowest, highest, spread } = rateRange(settled);
  const entered = (losses(settled).admitted / settled.length).toFixed(2);
  const range = `${lowest.toFixed(2)} to ${highest.toFixed(2)} allowed a second, ${entered} admitted`;
  printFigure(`${name}, rate ${when}`, `within ${percent(spread)} of its mean (${range})`, {
    text: percent(MAX_SPREAD),
    met: spread <= MAX_SPREAD,
  });
}
