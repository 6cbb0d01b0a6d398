// An open-loop load generator: visitors keep arriving at the given rate, however slow the site is.
import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { seededRandom } from "../shared/random.ts";
import type { VisitorContext } from "./waiting-room-client.ts";
import {
  arrivalTimesMs,
  type LoadProfile,
  planVisits,
  purchaseAmount,
  type VisitPlan,
} from "./plan.ts";
import type { Script } from "./script/schema.ts";
import { ScriptVisitor } from "./script/script-visitor.ts";
import { type Paths, SiteClient, succeeded } from "./site-client.ts";
import { type Counts, type Summary, LoadStats } from "./load-stats.ts";
import { Visitor } from "./visitor.ts";

const MAX_ACTIVE_VISITORS = 50_000;
const TICK_MS = 50;

const SHOP_PATHS: Paths = {
  page: "/sale/",
  checkout: "/sale/checkout",
  core: "/pay/charge",
};

export interface Progress extends Counts {
  second: number;
  /** The P99 of the responses that arrived in this second. */
  latencyP99Ms: number;
}

export interface LoadOptions extends LoadProfile {
  url: string;
  /** Where core payments go, if not to `url`. In a deployment they do not pass through the Worker. */
  coreUrl?: string;
  coreHeaders?: Record<string, string>;
  paths?: Paths;
  /** What each visitor does, in place of the pages and the checkout of `paths`. */
  script?: Script;
  /** Plays one visit, in place of the built-in ways to. The script still sets its pauses. */
  runVisit?: (visit: VisitPlan, context: VisitorContext) => Promise<void>;
  /** How long the remaining visitors may take to finish, after the last one has arrived. */
  drainSeconds: number;
  onSecond?: (progress: Progress) => void;
  signal?: AbortSignal;
}

/** Promises that run in the background, and are awaited together at the end. */
class Tasks {
  readonly #running = new Set<Promise<void>>();

  get size(): number {
    return this.#running.size;
  }

  start(task: Promise<void>): void {
    const tracked = task.finally(() => this.#running.delete(tracked));
    this.#running.add(tracked);
  }

  async finished(): Promise<void> {
    await Promise.all(this.#running);
  }
}

async function runVisitors(options: LoadOptions, context: VisitorContext): Promise<void> {
  const { script, paths = SHOP_PATHS, pages, visitMs } = options;
  const { stats, pause } = context;
  const meanPausesMs =
    script?.steps.map((step) => step.thinkMs) ??
    Array.from({ length: pages }, () => visitMs / pages);
  const runBuiltIn = (visit: VisitPlan): Promise<void> =>
    script === undefined
      ? new Visitor(visit, paths, context).run()
      : new ScriptVisitor(visit, script, context).run();
  const { runVisit = runBuiltIn } = options;

  const visitors = new Tasks();
  for (const visit of planVisits(options, meanPausesMs)) {
    if (!(await pause(visit.atMs - stats.nowMs()))) break;
    stats.counts.arrived += 1;
    if (visitors.size >= MAX_ACTIVE_VISITORS) stats.counts.dropped += 1;
    else visitors.start(runVisit(visit, context));
  }
  await visitors.finished();
}

/** Each payment is tried once, and timed from when it was due. */
async function sendCorePayments(profile: LoadOptions, context: VisitorContext): Promise<void> {
  const { core: path } = profile.paths ?? SHOP_PATHS;
  if (path === undefined) return;
  const { site, stats, pause } = context;
  const random = seededRandom(~profile.seed);
  const payments = new Tasks();
  // This clock counts timer ticks, so it stops while this process is stalled and cannot read responses.
  let tickedMs = 0;
  const ticking = setInterval(() => (tickedMs += TICK_MS), TICK_MS);

  const pay = async (dueMs: number): Promise<void> => {
    const payment = { userId: `customer-${Math.round(dueMs)}`, amount: purchaseAmount(random) };
    const sentMs = tickedMs;
    const answer = await site.requestJson(path, {}, payment);
    stats.counts.slowestCoreMs = Math.max(stats.counts.slowestCoreMs, tickedMs - sentMs);
    stats.counts.corePayments += 1;
    if (!succeeded(answer)) stats.counts.coreFailed += 1;
    stats.recordLatency("core", dueMs);
  };

  const wholeRun = { seconds: Infinity, visitorsPerSecond: profile.corePerSecond };
  for (const dueMs of arrivalTimesMs([wholeRun], random)) {
    if (!(await pause(dueMs - stats.nowMs()))) break;
    payments.start(pay(dueMs));
  }
  await payments.finished();
  clearInterval(ticking);
}

/** Resolves when everyone has left, or the drain time is over. */
export async function generateLoad(options: LoadOptions): Promise<Summary> {
  const { url, phases, drainSeconds, onSecond } = options;
  const finished = new AbortController();
  const signal = AbortSignal.any([finished.signal, ...(options.signal ? [options.signal] : [])]);
  setMaxListeners(0, signal);
  const pause = async (ms: number): Promise<boolean> =>
    ms > 0 ? sleep(ms, true, { signal }).catch(() => false) : !signal.aborted;
  const stats = new LoadStats();
  const context = { site: new SiteClient(url), stats, pause };

  const seconds = phases.reduce((sum, phase) => sum + phase.seconds, drainSeconds);
  const limit = setTimeout(() => finished.abort(), seconds * 1000);
  const ticker = setInterval(() => {
    const second = Math.round(stats.nowMs() / 1000);
    onSecond?.({ ...stats.counts, second, latencyP99Ms: stats.takeRecentP99Ms() });
  }, 1000);

  const coreSite = new SiteClient(options.coreUrl ?? url, options.coreHeaders);
  const core = sendCorePayments(options, { ...context, site: coreSite });
  await runVisitors(options, context);
  finished.abort();
  await core;
  clearTimeout(limit);
  clearInterval(ticker);
  await Promise.all([context.site.close(), coreSite.close()]);
  return stats.summary();
}
