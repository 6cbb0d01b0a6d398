// Plays a crowd by arrival rate: people keep coming, however slow the site's answers are.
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
  /** Of this second's answers. */
  latencyP99Ms: number;
}

export interface LoadOptions extends LoadProfile {
  url: string;
  /** Where ordinary payments go, if not to `url`: a deployed Worker is not on their route. */
  coreUrl?: string;
  paths?: Paths;
  /** What each visitor does, in place of the pages and the checkout of `paths`. */
  script?: Script;
  /** How long after the last arrival those still there may take to finish. */
  drainSeconds: number;
  onSecond?: (progress: Progress) => void;
  signal?: AbortSignal;
}

/** Work that is started and not waited for, until the end. */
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

async function playVisitors(options: LoadOptions, context: VisitorContext): Promise<void> {
  const { script, paths = SHOP_PATHS, pages, visitMs } = options;
  const { stats, pause } = context;
  const meanPausesMs =
    script?.steps.map((step) => step.thinkMs) ??
    Array.from({ length: pages }, () => visitMs / pages);
  const play = (visit: VisitPlan): Promise<void> =>
    script === undefined
      ? new Visitor(visit, paths, context).play()
      : new ScriptVisitor(visit, script, context).play();

  const visitors = new Tasks();
  for (const visit of planVisits(options, meanPausesMs)) {
    if (!(await pause(visit.atMs - stats.nowMs()))) break;
    stats.counts.arrived += 1;
    if (visitors.size >= MAX_ACTIVE_VISITORS) stats.counts.dropped += 1;
    else visitors.start(play(visit));
  }
  await visitors.finished();
}

/** Each payment is tried once, and timed from when it was due. */
async function playCorePayments(shape: LoadOptions, context: VisitorContext): Promise<void> {
  const { core: path } = shape.paths ?? SHOP_PATHS;
  if (path === undefined) return;
  const { site, stats, pause } = context;
  const random = seededRandom(~shape.seed);
  const payments = new Tasks();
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

  const throughout = { seconds: Infinity, visitorsPerSecond: shape.corePerSecond };
  for (const dueMs of arrivalTimesMs([throughout], random)) {
    if (!(await pause(dueMs - stats.nowMs()))) break;
    payments.start(pay(dueMs));
  }
  await payments.finished();
  clearInterval(ticking);
}

/** Resolves when everyone has left, or the drain time is over. */
export async function generateLoad(options: LoadOptions): Promise<Summary> {
  const { url, phases, drainSeconds, onSecond } = options;
  const over = new AbortController();
  const signal = AbortSignal.any([over.signal, ...(options.signal ? [options.signal] : [])]);
  setMaxListeners(0, signal);
  const pause = async (ms: number): Promise<boolean> =>
    ms > 0 ? sleep(ms, true, { signal }).catch(() => false) : !signal.aborted;
  const stats = new LoadStats();
  const context = { site: new SiteClient(url), stats, pause };

  const seconds = phases.reduce((sum, phase) => sum + phase.seconds, drainSeconds);
  const limit = setTimeout(() => over.abort(), seconds * 1000);
  const ticker = setInterval(() => {
    const second = Math.round(stats.nowMs() / 1000);
    onSecond?.({ ...stats.counts, second, latencyP99Ms: stats.takeRecentP99Ms() });
  }, 1000);

  const coreSite = new SiteClient(options.coreUrl ?? url);
  const core = playCorePayments(options, { ...context, site: coreSite });
  await playVisitors(options, context);
  over.abort();
  await core;
  clearTimeout(limit);
  clearInterval(ticker);
  await Promise.all([context.site.close(), coreSite.close()]);
  return stats.summary();
}
