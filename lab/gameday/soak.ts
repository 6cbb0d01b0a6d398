// Waves of visitors for a long time, to see that no process grows.
import { readFileSync } from "node:fs";
import { playCrowd } from "../crowd/crowd.ts";
import type { Summary } from "../crowd/tally.ts";
import { openFiles, residentBytes } from "../programs/usage.ts";
import { median } from "../statistics.ts";
import { deploy, type Deployment, type DeploymentOptions } from "./deployment/deployment.ts";
import { FIRST_TUNING, VISIT, VISITORS_AT_CAPACITY } from "./site.ts";

const WAVE_SECONDS = 100;
const SURGE_SECONDS = 4;
const SAMPLE_EVERY_SECONDS = 5;

export interface SoakOptions extends Pick<DeploymentOptions, "folder" | "renderEnvoy" | "signal"> {
  seconds: number;
  seed: number;
  say: (line: string) => void;
}

interface Usage {
  megabytes: number;
  files: number;
}

export interface Growth {
  name: string;
  /** Medians of the middle third of the run, and of the last. The first is the warm-up. */
  middle: Usage;
  last: Usage;
  isLevel: boolean;
}

export function growthOf(name: string, samples: readonly Usage[]): Growth {
  const third = (index: number): Usage => {
    const part = samples.slice((index * samples.length) / 3, ((index + 1) * samples.length) / 3);
    return {
      megabytes: Math.round(median(part.map((it) => it.megabytes))),
      files: Math.round(median(part.map((it) => it.files))),
    };
  };
  const [middle, last] = [third(1), third(2)];
  const isLevel =
    last.megabytes <= middle.megabytes * 1.1 + 5 && last.files <= middle.files * 1.1 + 10;
  return { name, middle, last, isLevel };
}

function processesOf({ parts, stores }: Deployment): Map<string, number> {
  const nodes = [...stores.redis.servers, ...stores.redis.sentinels];
  const all = [
    ...Object.entries({ ...parts, ...stores.parts }),
    ...nodes.map((it) => [it.name, it] as const),
  ];
  const edge = parts.edge.pid;
  const workerd = Number.parseInt(readFileSync(`/proc/${edge}/task/${edge}/children`, "utf8"));
  return new Map([["workerd", workerd], ...all.map(([name, { pid = 0 }]) => [name, pid] as const)]);
}

export async function runSoak(options: SoakOptions): Promise<{ crowd: Summary; growth: Growth[] }> {
  const { seconds, seed, say, signal } = options;
  await using deployment = await deploy({ ...options, tuning: FIRST_TUNING, onCrash: say });
  const processes = processesOf(deployment);
  const samples = new Map([...processes.keys()].map((name) => [name, [] as Usage[]]));

  const wave = [
    { seconds: SURGE_SECONDS, visitorsPerSecond: 10 * VISITORS_AT_CAPACITY },
    { seconds: WAVE_SECONDS - SURGE_SECONDS, visitorsPerSecond: VISITORS_AT_CAPACITY / 10 },
  ];
  const crowd = await playCrowd({
    ...VISIT,
    seed,
    url: deployment.endpoint("edge").url,
    coreUrl: deployment.ingress.url,
    phases: Array.from({ length: Math.ceil(seconds / WAVE_SECONDS) }, () => wave).flat(),
    drainSeconds: 0,
    signal,
    onSecond: ({ second, purchases }) => {
      if (second % 60 === 0) say(`${second / 60} min: ${purchases} purchases`);
      if (second % SAMPLE_EVERY_SECONDS !== 0) return;
      for (const [name, pid] of processes) {
        samples.get(name)?.push({ megabytes: residentBytes(pid) / 2 ** 20, files: openFiles(pid) });
      }
    },
  });
  signal.throwIfAborted();
  return { crowd, growth: [...samples].map(([name, usage]) => growthOf(name, usage)) };
}
