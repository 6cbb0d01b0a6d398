// What an app's core can serve with nothing in front of it, and what each of its pages costs.
import { setTimeout as sleep } from "node:timers/promises";
import { sumOf } from "../../../../admitter/index.ts";
import { invariant } from "../../../../contracts/errors.ts";
import { cpuSeconds } from "../../../programs/usage.ts";
import { LoadStats } from "../../../rehearsal/load-stats.ts";
import { ScriptVisitor } from "../../../rehearsal/script/script-visitor.ts";
import type { SiteRequest, SiteResponse, Tokens } from "../../../rehearsal/site-client.ts";
import { DirectClient, pageOf } from "./clients.ts";
import { APP_CORE, processSeconds } from "./cores.ts";
import { percent } from "./figures.ts";
import type { PinnedApp } from "./pinned-app.ts";

const MAX_TRIES = 3;
/** With less than this part of the CPU that the app should have, a run would say nothing of the law. */
const MIN_CPU_RECEIVED = 0.9;

export interface Capacity {
  purchasesPerSecond: number;
  /** The share of its core that the app got. */
  appCpu: number;
}

interface Measurement {
  seconds: number;
  /** How much of its core the app is meant to have. */
  coreShare: number;
}

interface ClosedLoop {
  visitors: number;
  seconds: number;
  signal: AbortSignal;
}

/** Each visitor buys again and again with no pause, and finishes the last purchase. Counts them. */
async function runClosedLoop(
  app: PinnedApp,
  site: DirectClient,
  { visitors, seconds, signal }: ClosedLoop,
): Promise<number> {
  const stats = new LoadStats();
  const context = { site, stats, pause: () => Promise.resolve(!signal.aborted) };
  const plan = { userId: "", amount: 0, atMs: 0, pausesMs: [], isNoShow: false };
  async function keepBuying(): Promise<void> {
    while (stats.nowMs() < seconds * 1000 && !signal.aborted) {
      const visit = { ...plan, number: app.nextVisitor() };
      await new ScriptVisitor(visit, app.definition.visit, context).run();
    }
  }
  await Promise.all(Array.from({ length: visitors }, keepBuying));
  await site.close();
  signal.throwIfAborted();
  const { gaveUp, completed, failures } = stats.summary();
  invariant(gaveUp === 0, `every visit to the unguarded app succeeds: ${JSON.stringify(failures)}`);
  return completed;
}

/** With more visitors than workers, a worker never waits for its next request. */
function saturate(app: PinnedApp, seconds: number, signal: AbortSignal): Promise<number> {
  return runClosedLoop(app, new DirectClient(app), { visitors: app.workers + 2, seconds, signal });
}

/**
 * Purchases are counted against the CPU time that the app really got,
 * so that a stray process on the core cannot lower the bar for the law.
 */
async function measureOnce(
  app: PinnedApp,
  { seconds, coreShare }: Measurement,
  signal: AbortSignal,
): Promise<Capacity> {
  const [startMs, cpuBefore] = [performance.now(), processSeconds(app.pids())];
  const purchases = await saturate(app, seconds, signal);
  const usedSeconds = processSeconds(app.pids()) - cpuBefore;
  return {
    purchasesPerSecond: (coreShare * purchases) / usedSeconds,
    appCpu: usedSeconds / ((performance.now() - startMs) / 1000),
  };
}

/** Throws if other processes keep using the app's core. */
export async function measureCapacity(
  app: PinnedApp,
  measurement: Measurement,
  signal: AbortSignal,
): Promise<Capacity> {
  for (let tries = 1; ; tries++) {
    const capacity = await measureOnce(app, measurement, signal);
    if (capacity.appCpu >= MIN_CPU_RECEIVED * measurement.coreShare) return capacity;
    const problem = `Under full load the app got only ${percent(capacity.appCpu)} of core ${APP_CORE}.`;
    if (tries === MAX_TRIES) throw new Error(`${problem} Stop what else runs on that core.`);
    console.error(`${problem} Measuring again.`);
  }
}

/** A worker is slow the first time that it serves a page, so each must have seen every page. */
export async function warmUp(app: PinnedApp, signal: AbortSignal): Promise<void> {
  await saturate(app, 2 + app.workers, signal);
}

export interface PageCost {
  page: string;
  cpuMs: number;
}

/** Charges each request with all the CPU time that the app used meanwhile, so send one at a time. */
class CostingClient extends DirectClient {
  readonly costs: PageCost[] = [];
  readonly #pids: number[];

  constructor(app: PinnedApp) {
    super(app);
    this.#pids = app.pids();
  }

  override async send(request: SiteRequest, tokens: Tokens): Promise<SiteResponse> {
    const before = sumOf(this.#pids, cpuSeconds);
    const answer = await super.send(request, tokens);
    // The worker tidies up after it has answered, and Linux books its time when it goes to sleep.
    await sleep(3);
    const cpuMs = (sumOf(this.#pids, cpuSeconds) - before) * 1000;
    this.costs.push({ page: pageOf(request), cpuMs });
    return answer;
  }
}

export async function measurePageCosts(
  app: PinnedApp,
  seconds: number,
  signal: AbortSignal,
): Promise<{ visits: number; costs: PageCost[] }> {
  const site = new CostingClient(app);
  const visits = await runClosedLoop(app, site, { visitors: 1, seconds, signal });
  return { visits, costs: site.costs };
}
