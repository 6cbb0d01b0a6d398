// An open-loop crowd of scripted visitors at the edge, observed once a second.
import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { LoadStats } from "../../../rehearsal/load-stats.ts";
import { planVisits, type VisitPlan } from "../../../rehearsal/plan.ts";
import type { Script } from "../../../rehearsal/script/schema.ts";
import { ScriptVisitor } from "../../../rehearsal/script/script-visitor.ts";
import { read } from "../../../shared/api.ts";
import type { Stack } from "../../../stack/stack.ts";
import { type TimedAnswer, TimingClient } from "./clients.ts";

const MAX_PAGES = 10;

/** The figures need only the rate. The rest is kept for the trace, whatever it holds. */
const statusSchema = z.looseObject({
  decision: z.looseObject({ reason: z.string() }),
  rooms: z.tuple([z.object({ admitPerSecond: z.number(), waiting: z.number() })]),
});

export interface CrowdSecond {
  /** The first is 1. */
  second: number;
  /** The rate that the admitter allows. */
  rate: number;
  arrived: number;
  admitted: number;
  purchases: number;
  /** Visits that failed, after the retries that a person would make. */
  lost: number;
  answers: TimedAnswer[];
  status: z.output<typeof statusSchema>;
}

export interface Crowd {
  seconds: number;
  visitorsPerSecond: number;
  /** The mean pause between two pages. */
  thinkMs: number;
  /** Those who come after this many take a ticket, and do not poll. */
  maxWaitingVisitors?: number;
  visitOf: (plan: VisitPlan) => { plan: VisitPlan; script: Script };
  onSecond: (second: CrowdSecond) => Promise<void> | void;
  signal: AbortSignal;
}

async function observe(
  stack: Stack,
  crowd: Crowd,
  { site, stats }: { site: TimingClient; stats: LoadStats },
): Promise<CrowdSecond[]> {
  const admitter = { url: stack.urls.admitter, token: stack.secrets.token };
  const seconds: CrowdSecond[] = [];
  let before = { ...stats.counts };
  for (let second = 1; second <= crowd.seconds; second++) {
    await sleep(Math.max(0, second * 1000 - stats.nowMs()), undefined, { signal: crowd.signal });
    const [now, answers] = [{ ...stats.counts }, site.takeAnswers()];
    const status = await read(admitter, "/v1/status", statusSchema);
    const observed = {
      second,
      rate: status.rooms[0].admitPerSecond,
      arrived: now.arrived - before.arrived,
      admitted: now.admitted - before.admitted,
      purchases: now.completed - before.completed,
      lost: now.gaveUp - before.gaveUp,
      answers,
      status,
    };
    seconds.push(observed);
    await crowd.onSecond(observed);
    before = now;
  }
  return seconds;
}

/** Visits that are under way when the time is up count neither as purchases nor as lost. */
export async function playCrowd(
  stack: Stack,
  crowd: Crowd,
): Promise<{ seconds: CrowdSecond[]; stats: LoadStats }> {
  const over = new AbortController();
  setMaxListeners(0, over.signal);
  const pause = (ms: number): Promise<boolean> =>
    sleep(Math.max(0, ms), true, { signal: over.signal }).catch(() => false);
  const context = { site: new TimingClient(stack.urls.edge), stats: new LoadStats(), pause };
  const { stats } = context;

  async function arrive(): Promise<void> {
    const { maxWaitingVisitors, thinkMs } = crowd;
    const unused = { corePerSecond: 0, pages: 0, visitMs: 0 };
    const profile = { seed: 1, phases: [crowd], maxWaitingVisitors, ...unused };
    const pausesMs = Array.from({ length: MAX_PAGES }, () => thinkMs);
    for (const planned of planVisits(profile, pausesMs)) {
      if (!(await pause(planned.atMs - stats.nowMs()))) return;
      stats.counts.arrived += 1;
      const { plan, script } = crowd.visitOf(planned);
      void new ScriptVisitor(plan, script, context).run();
    }
  }

  try {
    const [seconds] = await Promise.all([observe(stack, crowd, context), arrive()]);
    for (const [reason, count] of Object.entries(stats.summary().failures)) {
      console.error(`  ${count} lost: ${reason}`);
    }
    return { seconds, stats };
  } finally {
    over.abort();
    await context.site.close();
  }
}
