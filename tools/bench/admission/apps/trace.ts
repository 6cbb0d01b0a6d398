// One line of JSON for each second of a run, for whoever tunes the control law.
import { appendFileSync } from "node:fs";
import { mean } from "../../../../admitter/index.ts";
import { APP_CORE, idleSeconds, STACK_CORE } from "./cores.ts";
import type { TimedAnswer } from "./clients.ts";
import type { CrowdSecond } from "./crowd.ts";

function timesByPage(answers: TimedAnswer[]): object {
  const pages = [...Map.groupBy(answers, ({ page }) => page)].map(([page, group]) => {
    const times = group.map(({ ms }) => ms);
    return [page, { count: times.length, meanMs: mean(times), maxMs: Math.max(...times) }] as const;
  });
  return Object.fromEntries(pages);
}

function rounded(_key: string, value: unknown): unknown {
  return typeof value === "number" ? Math.round(value * 1000) / 1000 : value;
}

/** Appends to `file`, if there is one. `labels` go into every line. */
export function traceTo(file: string | undefined, labels: object): (second: CrowdSecond) => void {
  const readClocks = (): Record<"wall" | "appIdle" | "stackIdle", number> => ({
    wall: performance.now() / 1000,
    appIdle: idleSeconds(APP_CORE),
    stackIdle: idleSeconds(STACK_CORE),
  });
  let before = readClocks();
  return ({ answers, status, ...counts }) => {
    if (file === undefined) return;
    const now = readClocks();
    const share = (clock: keyof typeof now): number =>
      (now[clock] - before[clock]) / (now.wall - before.wall);
    const line = {
      ...labels,
      ...counts,
      reason: status.decision.reason,
      failedRequests: answers.filter(({ hasFailed }) => hasFailed).length,
      coresBusy: { app: 1 - share("appIdle"), stack: 1 - share("stackIdle") },
      pages: timesByPage(answers),
      status,
    };
    appendFileSync(file, `${JSON.stringify(line, rounded)}\n`);
    before = now;
  };
}
