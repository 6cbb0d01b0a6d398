// What a process uses, read from Linux's /proc.
import { existsSync, readdirSync, readFileSync } from "node:fs";

/** CPU time of all its live threads. */
export function cpuSeconds(pid: number): number {
  const nanoseconds = readdirSync(`/proc/${pid}/task`).map((thread) =>
    Number.parseInt(readFileSync(`/proc/${pid}/task/${thread}/schedstat`, "utf8")),
  );
  return nanoseconds.reduce((sum, each) => sum + each, 0) / 1e9;
}

/** For how long its main thread has been running, or waiting for a core to run on. */
export function busySeconds(pid: number): number {
  const [runningNs, waitingNs] = readFileSync(`/proc/${pid}/schedstat`, "utf8").split(" ");
  return (Number(runningNs) + Number(waitingNs)) / 1e9;
}

export function residentBytes(pid: number): number {
  const status = readFileSync(`/proc/${pid}/status`, "utf8");
  return Number(/VmRSS:\s+(\d+)/.exec(status)?.[1]) * 1024;
}

export function openFiles(pid: number): number {
  return readdirSync(`/proc/${pid}/fd`).length;
}

export function isAlive(pid: number): boolean {
  // A process that has ended keeps its folder until its parent notices, but not this link.
  return existsSync(`/proc/${pid}/exe`);
}

/** SIGSTOP reaches a process's threads one by one, so some may still answer after it was sent. */
export function isSuspended(pid: number): boolean {
  return readdirSync(`/proc/${pid}/task`).every((thread) =>
    /^State:\s+T/m.test(readFileSync(`/proc/${pid}/task/${thread}/status`, "utf8")),
  );
}

export function childrenOf(pid: number): { name: string; pid: number }[] {
  const pids = readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").match(/\d+/g) ?? [];
  return pids.map((child) => ({
    name: readFileSync(`/proc/${child}/comm`, "utf8").trim(),
    pid: Number(child),
  }));
}
