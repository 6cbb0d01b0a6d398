// The soak test sends repeated surges for a long time, and fails if a process leaks memory or files.
import { generateLoad } from "../../rehearsal/load-generator.ts";
import { brokenPromises } from "../../rehearsal/report.ts";
import type { Summary } from "../../rehearsal/load-stats.ts";
import { childrenOf, isAlive, openFiles, residentBytes } from "../../programs/usage.ts";
import { deploy, type Deployment, type RunOptions } from "../deployment/deployment.ts";
import { VISIT, VISITORS_AT_CAPACITY } from "../site.ts";
import { type Growth, growthOf, type Usage } from "./growth.ts";

const WAVE_SECONDS = 100;
const SURGE_SECONDS = 4;
const WAVE = [
  { seconds: SURGE_SECONDS, visitorsPerSecond: 10 * VISITORS_AT_CAPACITY },
  { seconds: WAVE_SECONDS - SURGE_SECONDS, visitorsPerSecond: VISITORS_AT_CAPACITY / 10 },
];
/** A site that has stopped serving does not grow either, so most visitors must complete a purchase. */
const MIN_SHARE_WHO_BUY = 0.9;

export interface Soak {
  load: Summary;
  growth: Growth[];
  /** One sentence for each failure. Empty when the soak has passed. */
  failures: string[];
}

interface Watched {
  name: string;
  pid: number;
  samples: Usage[];
}

/** Each program, and any that it has started, such as the edge's workerd. */
function processesOf({ parts, stores }: Deployment): Watched[] {
  const nodes = [...stores.redis.servers, ...stores.redis.sentinels];
  const programs = [
    ...Object.entries({ ...parts, ...stores.parts }),
    ...nodes.map((node) => [node.name, node] as const),
  ];
  return programs
    .flatMap(([name, { pid = 0 }]) => [{ name, pid }, ...childrenOf(pid)])
    .map((program) => ({ ...program, samples: [] }));
}

function failuresOf(load: Summary, growth: Growth[], processes: Watched[]): string[] {
  const hasServed = load.purchases >= MIN_SHARE_WHO_BUY * load.arrived;
  return [
    ...processes.filter(({ pid }) => !isAlive(pid)).map(({ name }) => `${name} has ended.`),
    ...growth.filter(({ isStable }) => !isStable).map(({ name }) => `${name} grows.`),
    ...brokenPromises(load),
    ...(hasServed ? [] : [`Only ${load.purchases} of ${load.arrived} visitors bought.`]),
  ];
}

export async function runSoak(seconds: number, options: RunOptions): Promise<Soak> {
  const { seed, log, signal } = options;
  await using deployment = await deploy(options);
  const processes = processesOf(deployment);
  // Each third of the run gets the same number of whole waves.
  const waves = 3 * Math.ceil(seconds / WAVE_SECONDS / 3);

  const load = await generateLoad({
    ...VISIT,
    seed,
    url: deployment.endpoint("edge").url,
    coreUrl: deployment.ingress.url,
    phases: Array.from({ length: waves }, () => WAVE).flat(),
    drainSeconds: 0,
    signal,
    onSecond: ({ second, purchases }) => {
      if (second % 60 === 0) log(`${second / 60} min: ${purchases} purchases`);
      for (const { pid, samples } of processes.filter((it) => isAlive(it.pid))) {
        samples.push({ megabytes: residentBytes(pid) / 2 ** 20, files: openFiles(pid) });
      }
    },
  });
  signal.throwIfAborted();
  const growth = processes.map(({ name, samples }) => growthOf(name, samples));
  return { load, growth, failures: failuresOf(load, growth, processes) };
}
