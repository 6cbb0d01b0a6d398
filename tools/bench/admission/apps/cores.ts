// The two cores of a benchmark: the app has one to itself, and the stack and the crowd share the other.
import { readFileSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { sumOf } from "../../../../admitter/index.ts";
import { type Child, startChild } from "../../../programs/child.ts";
import { childrenOf } from "../../../programs/usage.ts";

export const STACK_CORE = 0;
export const APP_CORE = 1;
const TICKS_PER_SECOND = 100;

/** Moves this process to a core. Whatever it starts from then on stays on that core. */
export async function moveToCore(core: number): Promise<void> {
  await execa`taskset --all-tasks --cpu-list --pid ${core} ${process.pid}`;
}

/** Takes half of the app's core until it is stopped, or for `limitSeconds` at most. */
export function takeHalfOfAppCore(limitSeconds: number): Promise<Child> {
  const program = [process.execPath, join(import.meta.dirname, "use-half-a-core.ts")];
  return startChild({
    name: "The process that takes half a core (its real-time priority needs root or CAP_SYS_NICE)",
    file: "taskset",
    args: ["--cpu-list", String(APP_CORE), "chrt", "--fifo", "1", ...program, String(limitSeconds)],
    isReady: { prints: "started" },
  });
}

/** The processes, with their children, their children's children and so on. */
export function withDescendants(pids: number[]): number[] {
  return pids.flatMap((pid) => [pid, ...withDescendants(childrenOf(pid).map((it) => it.pid))]);
}

/** The CPU time that the processes have used, to 10 ms. It includes threads that have ended. */
export function processSeconds(pids: number[]): number {
  const ticks = sumOf(pids, (pid) => {
    const stat = readFileSync(`/proc/${pid}/stat`, "utf8");
    const afterName = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    const [user, system] = afterName.slice(11, 13);
    return Number(user) + Number(system);
  });
  return ticks / TICKS_PER_SECOND;
}

/** For how long the core has been idle since the machine started. */
export function idleSeconds(core: number): number {
  return (cpus()[core]?.times.idle ?? NaN) / 1000;
}
