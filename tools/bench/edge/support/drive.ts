import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { invariant } from "../../../../contracts/errors.ts";
import { cpuSeconds } from "../../../programs/usage.ts";
import { interleave, printRatio } from "../../harness/rounds.ts";
import { wrk } from "../../harness/wrk.ts";
import type { RunningWorker } from "./workers.ts";

const ROUNDS = 5;
const SECONDS = 2;

export interface Load {
  method: "GET" | "POST";
  path: string;
  connections: number;
  /** Requests take these `Cookie` headers in turn. */
  cookies?: string[];
  /** The visitor that a proxy would name in `X-Forwarded-For`. */
  forwardedFor?: string;
}

/** Sends a load for some seconds, and returns how many requests were answered. */
export async function drive(
  worker: RunningWorker,
  { method, path, connections, cookies = ["a=b"], forwardedFor }: Load,
  seconds: number,
): Promise<{ requests: number; perSecond: number }> {
  const list = join(worker.folder, "cookies.txt");
  const script = join(worker.folder, "load.lua");
  const forwarded = forwardedFor === undefined ? "" : `, ["X-Forwarded-For"] = "${forwardedFor}"`;
  writeFileSync(list, cookies.join("\n"));
  writeFileSync(
    script,
    `local requests, turn = {}, 0
    function init()
      for cookie in io.lines(${JSON.stringify(list)}) do
        requests[#requests + 1] = wrk.format("${method}", nil, { Cookie = cookie${forwarded} })
      end
    end
    function request()
      turn = turn % #requests + 1
      return requests[turn]
    end`,
  );
  const result = await wrk({ url: worker.url + path, connections, seconds, script });
  invariant(result.failures === 0, `${result.failures} requests to ${path} failed`);
  return result;
}

interface WorkerComparison {
  what: string;
  against: string;
  target?: number;
  ours: RunningWorker;
  baseline: RunningWorker;
  load: Load;
}

/** Sends both Workers the same load, prints the ratios, and returns how many requests ours took. */
export async function compare(comparison: WorkerComparison): Promise<number> {
  const { what, against, target, load } = comparison;
  const perCpuSecond = { ours: [] as number[], baseline: [] as number[] };
  let requestsToOurs = 0;
  const measure = async (side: "ours" | "baseline"): Promise<number> => {
    const cpuBefore = cpuSeconds(comparison[side].pid);
    const { requests, perSecond } = await drive(comparison[side], load, SECONDS);
    perCpuSecond[side].push(requests / (cpuSeconds(comparison[side].pid) - cpuBefore));
    if (side === "ours") requestsToOurs += requests;
    return perSecond;
  };
  const rates = await interleave(ROUNDS, {
    ours: () => measure("ours"),
    baseline: () => measure("baseline"),
  });
  printRatio({ what, against, target, unit: "requests a second", ...rates });
  const [ours, baseline] = [perCpuSecond.ours.slice(1), perCpuSecond.baseline.slice(1)];
  printRatio({ what: "  by CPU time", against, unit: "requests a CPU-second", ours, baseline });
  return requestsToOurs;
}
