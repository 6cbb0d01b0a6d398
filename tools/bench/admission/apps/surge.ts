// A crowd of three times what a stock app can serve, against the app behind the real stack.
import type { ConfigInput } from "../../../../contracts/config/config.ts";
import { processSeconds, takeHalfOfAppCore } from "./cores.ts";
import { type CrowdSecond, playCrowd } from "./crowd.ts";
import type { PinnedApp } from "./pinned-app.ts";
import { protect } from "./protect.ts";
import { traceTo } from "./trace.ts";

const CROWD_FACTOR = 3;
/** Visitors further back than this many times what the CPU can serve in the run are never called. */
const REACHABLE_FACTOR = 1.2;

export interface Surge {
  /** Purchases a second that the whole core can serve. */
  capacity: number;
  seconds: number;
  /** For this much longer, the app has half of its core. */
  halvedSeconds?: number;
  thinkMs: number;
  /** What the config holds besides the routes. */
  settings?: ConfigInput;
  /** The trace's file, and what each of its lines is labelled with. */
  trace: { file?: string; labels: object };
  signal: AbortSignal;
}

export interface SurgeSecond extends CrowdSecond {
  /** The share of a whole core that the app used. */
  appCpu: number;
}

export async function playSurge(app: PinnedApp, surge: Surge): Promise<SurgeSecond[]> {
  const { capacity, seconds, halvedSeconds = 0, thinkMs, signal } = surge;
  const { routes, visit } = app.definition;
  const config = { backend: app.url, routes, ...surge.settings };
  await using stack = await protect(config, { edgePort: app.edgePort, signal });
  await using halving = new AsyncDisposableStack();
  const trace = traceTo(surge.trace.file, surge.trace.labels);
  const pids = app.pids();
  const played: SurgeSecond[] = [];
  let cpuBefore = processSeconds(pids);
  await playCrowd(stack, {
    seconds: seconds + halvedSeconds,
    visitorsPerSecond: CROWD_FACTOR * capacity,
    thinkMs,
    maxWaitingVisitors: REACHABLE_FACTOR * capacity * (seconds + halvedSeconds / 2),
    visitOf: (plan) => ({ plan: { ...plan, number: app.nextVisitor() }, script: visit }),
    async onSecond(observed) {
      const cpuNow = processSeconds(pids);
      const second = { ...observed, appCpu: cpuNow - cpuBefore };
      cpuBefore = cpuNow;
      played.push(second);
      trace(second);
      if (observed.second !== seconds || halvedSeconds === 0) return;
      halving.defer((await takeHalfOfAppCore(halvedSeconds + 5)).stop);
    },
    signal,
  });
  return played;
}
