// One run of workerd.
import { once } from "node:events";
import { rm } from "node:fs/promises";
import { get, type IncomingMessage } from "node:http";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { execa } from "execa";
import workerd from "workerd";
import { SurgegateError } from "../contracts/errors.ts";
import type { EdgeStats } from "../contracts/messages/edge-stats.ts";

export interface WorkerdOptions {
  configFile: string;
  statsSocket: string;
  variables: Record<string, string>;
}

export interface WorkerdProcess {
  /** Resolves when the process has ended, with the cause. */
  ended: Promise<string>;
  /** Stops accepting connections, and gives requests in flight a few seconds to finish. */
  stop(): Promise<void>;
}

const DRAIN_MS = 5000;
const STATS_LIMIT_MS = 2000;

/** `undefined` when workerd does not answer in time. */
export async function readStats(socketPath: string): Promise<EdgeStats | undefined> {
  try {
    const request = get({ socketPath, agent: false, signal: AbortSignal.timeout(STATS_LIMIT_MS) });
    const [response] = (await once(request, "response")) as [IncomingMessage];
    return (await json(response)) as EdgeStats;
  } catch {
    return undefined;
  }
}

/**
 * Kills workerd when this process ends, even by SIGKILL: a shell waits for our pipe to close. It
 * gets no time to drain, since its successor would then share the rooms' files with it.
 */
function killWhenOrphaned(pid: number): () => Promise<unknown> {
  const script = `read line || kill -KILL ${pid}`;
  const watcher = execa("sh", ["-c", script], { detached: true, reject: false });
  return () => {
    watcher.stdin.end("released\n");
    return watcher;
  };
}

/** Resolves once workerd answers. What it and the Worker print goes to standard error. */
export async function startWorkerd(options: WorkerdOptions): Promise<WorkerdProcess> {
  await rm(options.statsSocket, { force: true });
  const subprocess = execa(workerd.default, ["serve", options.configFile], {
    env: options.variables,
    stdio: ["ignore", 2, 2],
    reject: false,
    // Streams and sockets never finish by themselves, so workerd's own drain may never end.
    forceKillAfterDelay: DRAIN_MS,
  });
  const release = subprocess.pid === undefined ? undefined : killWhenOrphaned(subprocess.pid);
  let cause: string | undefined;
  const ended = subprocess.then(async ({ originalMessage, signal, exitCode }) => {
    await release?.();
    cause = originalMessage || signal || `exit code ${exitCode}`;
    return cause;
  });

  while ((await readStats(options.statsSocket)) === undefined) {
    if (cause !== undefined) {
      throw new SurgegateError("start_failed", `workerd did not start (${cause}); see its output`);
    }
    await sleep(20);
  }
  return {
    ended,
    stop: async () => {
      subprocess.kill();
      await ended;
    },
  };
}
