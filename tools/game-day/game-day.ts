import { setTimeout as sleep } from "node:timers/promises";
import { generateLoad } from "../rehearsal/load-generator.ts";
import { readFinalRecords } from "./records.ts";
import { deploy, type Deployment, type RunOptions } from "./deployment/deployment.ts";
import { DAY_EVENTS, type DayEvent } from "./events.ts";
import {
  type LoadObservations,
  type Observations,
  checkPromises,
  type PromiseResult,
} from "./promises.ts";
import { SABOTAGE } from "./sabotage.ts";
import { Sampler } from "./samples.ts";
import { VISIT, VISITORS_AT_CAPACITY } from "./site.ts";
import { type Span, Timeline } from "./timeline.ts";

const RAMP_MS = 15_000;
const RECOVERY_MS = 6000;
/** The load stops after this long, even if an event hangs. */
const LONGEST_DAY_SECONDS = 1800;
/** More visitors than can be admitted during one event, so the line is never empty. */
const VISITORS_PER_EVENT = 130;

interface Schedule {
  events: DayEvent[];
  /** The pause after each event. */
  pauseMs: number;
  /** False for the runs that CI makes, whose result must not depend on the machine's speed. */
  checksTiming: boolean;
}

const SCHEDULES = {
  full: { events: DAY_EVENTS, pauseMs: RECOVERY_MS, checksTiming: true },
  short: {
    events: DAY_EVENTS.filter((event) => event.isInShortDay),
    pauseMs: RECOVERY_MS,
    checksTiming: false,
  },
  sabotaged: { events: SABOTAGE, pauseMs: 2000, checksTiming: false },
} satisfies Record<string, Schedule>;

export interface GameDay<Observed = Observations> {
  seed: number;
  timeline: Span[];
  observations: Observed;
  promises: PromiseResult[];
  /** Programs that ended without being told to. Any of them fails the game day. */
  crashes: string[];
}

async function runEventsUnderLoad(
  { events, pauseMs }: Schedule,
  deployment: Deployment,
  timeline: Timeline,
  { seed, signal }: RunOptions,
): Promise<LoadObservations> {
  const sampler = new Sampler(deployment.endpoint("shop"));
  const dayOver = new AbortController();
  const generating = generateLoad({
    ...VISIT,
    seed,
    url: deployment.endpoint("edge").url,
    coreUrl: deployment.ingress.url,
    phases: [{ seconds: LONGEST_DAY_SECONDS, visitorsPerSecond: 10 * VISITORS_AT_CAPACITY }],
    maxWaitingVisitors: VISITORS_PER_EVENT * (events.length + 3),
    drainSeconds: 0,
    onSecond: (progress) => sampler.take(progress),
    signal: dayOver.signal,
  });
  let closedAt = "";
  try {
    await sleep(RAMP_MS, undefined, { signal });
    for (const event of events) {
      await timeline.record(event.name, () => event.run(deployment, signal));
      // The last event ends when the campaign has closed, so later purchases must get no reward.
      closedAt = new Date().toISOString();
      await sleep(pauseMs, undefined, { signal });
    }
  } finally {
    dayOver.abort();
    await generating;
  }
  return { load: await generating, samples: await sampler.samples(), closedAt };
}

/** Breaks every part in turn under ten times the shop's capacity, and checks the promises. */
export async function runGameDay(
  kind: keyof typeof SCHEDULES,
  options: RunOptions,
): Promise<GameDay> {
  const schedule = SCHEDULES[kind];
  await using deployment = await deploy(options);
  const timeline = new Timeline(options.log);
  const underLoad = await runEventsUnderLoad(schedule, deployment, timeline, options);
  const observations = { ...underLoad, ...(await readFinalRecords(deployment, timeline, options)) };
  return {
    seed: options.seed,
    timeline: timeline.spans,
    observations,
    promises: checkPromises(observations, schedule),
    crashes: deployment.crashes,
  };
}
