import { setTimeout as sleep } from "node:timers/promises";
import { readMetric } from "../api.ts";
import { playCrowd, type Progress } from "../crowd/crowd.ts";
import { CPU_QUERY } from "../shop/signal.ts";
import { deploy, type Deployment, type DeploymentOptions } from "./deployment/deployment.ts";
import { DAY_EVENTS, type DayEvent } from "./events.ts";
import { gatherBooks } from "./evidence.ts";
import { type Evidence, judge, type Sample, type Verdict } from "./promises.ts";
import { FIRST_TUNING, VISIT, VISITORS_AT_CAPACITY } from "./site.ts";

const RAMP_MS = 15_000;
const RECOVERY_MS = 6000;
/** The crowd stops by itself, even if an event hangs. */
const LONGEST_DAY_SECONDS = 1800;
/** More than can get in during one event, so the line never runs dry. */
const VISITORS_PER_EVENT = 130;

export interface GameDayOptions extends Pick<
  DeploymentOptions,
  "folder" | "renderEnvoy" | "signal"
> {
  seed: number;
  /** Only the key events. */
  short: boolean;
  say: (line: string) => void;
}

export interface Happening {
  name: string;
  fromSecond: number;
  toSecond: number;
}

export interface GameDay {
  seed: number;
  timeline: Happening[];
  evidence: Evidence;
  verdicts: Verdict[];
}

async function playEvents(
  events: DayEvent[],
  deployment: Deployment,
  { say, signal }: GameDayOptions,
): Promise<Happening[]> {
  const startMs = performance.now();
  const second = (): number => Math.round((performance.now() - startMs) / 1000);
  const timeline: Happening[] = [];
  await sleep(RAMP_MS, undefined, { signal });
  for (const event of events) {
    const fromSecond = second();
    say(`${String(fromSecond).padStart(4)} s  ${event.name}`);
    await event.happen(deployment, signal);
    timeline.push({ name: event.name, fromSecond, toSecond: second() });
    if (event !== events.at(-1)) await sleep(RECOVERY_MS, undefined, { signal });
  }
  return timeline;
}

/** Turns the crowd's running totals into one sample a second. */
function sampler(deployment: Deployment, samples: Sample[]): (progress: Progress) => void {
  let before = { admitted: 0, purchases: 0, coreFailed: 0 };
  return (now) => {
    const sample = {
      second: now.second,
      latencyP99Ms: now.latencyP99Ms,
      admitted: now.admitted - before.admitted,
      purchases: now.purchases - before.purchases,
      coreFailed: now.coreFailed - before.coreFailed,
    };
    before = now;
    readMetric(deployment.endpoint("shop"), CPU_QUERY).then(
      (cpu) => samples.push({ ...sample, cpu }),
      () => samples.push({ ...sample, cpu: 1 }),
    );
  };
}

/** Breaks every part in turn under a crowd ten times the shop's capacity, and judges the day. */
export async function runGameDay(options: GameDayOptions): Promise<GameDay> {
  const { seed, say, signal } = options;
  const events = DAY_EVENTS.filter((event) => event.isKey || !options.short);
  say("Starting MySQL, Kafka, Prometheus, Redis with Sentinel, and every part.");
  await using deployment = await deploy({ ...options, tuning: FIRST_TUNING, onCrash: say });

  const samples: Sample[] = [];
  const dayOver = new AbortController();
  const playing = playCrowd({
    ...VISIT,
    seed,
    url: deployment.endpoint("edge").url,
    coreUrl: deployment.ingress.url,
    phases: [{ seconds: LONGEST_DAY_SECONDS, visitorsPerSecond: 10 * VISITORS_AT_CAPACITY }],
    mostWhoWait: VISITORS_PER_EVENT * (events.length + 3),
    drainSeconds: 0,
    onSecond: sampler(deployment, samples),
    signal: dayOver.signal,
  });
  let timeline, closedAt;
  try {
    timeline = await playEvents(events, deployment, options);
    // The last event ends as the campaign closes. Shopping goes on, at full price.
    closedAt = new Date().toISOString();
    await sleep(RECOVERY_MS, undefined, { signal });
  } finally {
    dayOver.abort();
    await playing;
  }

  say("The crowd has gone. Reading the books and reconciling the day.");
  const books = await gatherBooks(deployment, seed, signal);
  const evidence = { ...books, crowd: await playing, samples, closedAt };
  return { seed, timeline, evidence, verdicts: judge(evidence) };
}
