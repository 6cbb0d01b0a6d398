import { join } from "node:path";
import { execaNode } from "execa";
import type { ReconcileInput } from "../../../../contracts/config/reconcile.ts";

export interface RunRequest {
  folder: string;
  count: number;
  settings?: ReconcileInput;
}

export interface Times {
  seconds: number;
  cpuSeconds: number;
}

export interface Measured {
  stages: Record<string, Times>;
  peakBytes: number;
}

/** Runs a day that `writeBigDay` wrote. It fails unless the run finds exactly the planted faults. */
export async function measure(request: RunRequest): Promise<Measured> {
  const script = join(import.meta.dirname, "one-run.ts");
  const { stdout } = await execaNode(script, [JSON.stringify(request)], { ipc: false });
  return JSON.parse(stdout) as Measured;
}

export function timesOf({ stages }: Measured, stage?: string): Times {
  const chosen = Object.entries(stages).filter(([name]) => name === (stage ?? name));
  const sum = (figure: keyof Times): number =>
    chosen.reduce((total, [, times]) => total + times[figure], 0);
  return { seconds: sum("seconds"), cpuSeconds: sum("cpuSeconds") };
}

export function showTimes({ seconds, cpuSeconds }: Times): string {
  return `${seconds.toFixed(1)} s (${cpuSeconds.toFixed(1)} CPU-s)`;
}
