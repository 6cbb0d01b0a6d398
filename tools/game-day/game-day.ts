import { setTimeout as sleep } from "node:timers/promises";
import { generateLoad } from "../rehearsal/load-generator.ts";
import { readBooks } from "./records.ts";
import { deploy, type Deployment, type Stage } from "./deployment/deployment.ts";
import { DAY_EVENTS, type DayEvent } from "./events.ts";
import { type Daytime, type Evidence, judge, type Verdict } from "./promises.ts";
import { SABOTAGE } from "./sabotage.ts";
import { Sampler } from "./samples.ts";
import { VISIT, VISITORS_AT_CAPACITY } from "./site.ts";
import { type Span, Timeline } from "./timeline.ts";

const RAMP_MS = 15_000;
const RECOVERY_MS = 6000;
/** The crowd stops by itself, even if an event hangs. */
const LONGEST_DAY_SECONDS = 1800;
/** More than can get in during one event, so the line never runs dry. */
const VISITORS_PER_EVENT = 130;

interface Script {
  events: DayEvent[];
  /** After each event. */
  pauseMs: number;
}

const SCRIPTS = {
  full: { events: DAY_EVENTS, pauseMs: RECOVERY_MS },
  short: { events: DAY_EVENTS.filter((event) => event.isInShortDay), pauseMs: RECOVERY_MS },
  sabotaged: { events: SABOTAGE, pauseMs: 2000 },
} satisfies Record<string, Script>;

export interface GameDay {
  seed: number;
  timeline: Span[];
  evidence: Evidence;
  verdicts: Verdict[];
  /** Programs that ended without being told to. One of these fails the day too. */
  crashes: string[];
}

async function playDaytime(
  { events, pauseMs }: Script,
  deployment: Deployment,
  timeline: Timeline,
  { seed, signal }: Stage,
): Promise<Daytime> {
  const sampler = new Sampler(deployment.endpoint("shop"));
  const dayOver = new AbortController();
  const playing = generateLoad({
    ...VISIT,
    seed,
    url: deployment.endpoint("edge").url,
    coreUrl: deployment.ingress.url,
    phases: [{ seconds: LONGEST_DAY_SECONDS, visitorsPerSecond: 10 * VISITORS_AT_CAPACITY }],
    mostWhoWait: VISITORS_PER_EVENT * (events.length + 3),
    drainSeconds: 0,
    onSecond: (progress) => sampler.take(progress),
    signal: dayOver.signal,
  });
  let closedAt = "";
  try {
    await sleep(RAMP_MS, undefined, { signal });
    for (const event of events) {
      await timeline.record(event.name, () => event.happen(deployment, signal));
      // The last event ends as the campaign closes. Shopping goes on, at full price.
      closedAt = new Date().toISOString();
      await sleep(pauseMs, undefined, { signal });
    }
  } finally {
    dayOver.abort();
    await playing;
  }
  return { crowd: await playing, samples: await sampler.samples(), closedAt };
}

/** Breaks every part in turn under a crowd ten times the shop's capacity, and judges the day. */
export async function runGameDay(script: keyof typeof SCRIPTS, stage: Stage): Promise<GameDay> {
  await using deployment = await deploy(stage);
  const timeline = new Timeline(stage.say);
  const daytime = await playDaytime(SCRIPTS[script], deployment, timeline, stage);
  const evidence = { ...daytime, ...(await readBooks(deployment, timeline, stage)) };
  return {
    seed: stage.seed,
    timeline: timeline.spans,
    evidence,
    verdicts: judge(evidence),
    crashes: deployment.crashes,
  };
}
