import { setTimeout as sleep } from "node:timers/promises";
import { execa } from "execa";
import { SurgegateError } from "../../contracts/errors.ts";

export interface Program {
  file: string;
  env?: NodeJS.ProcessEnv;
}

export interface ChildOptions extends Program {
  /** The program's name in error messages. */
  name: string;
  args: string[];
  /** Text that it prints once it is ready, or a check to poll. A rejected check means "not yet". */
  isReady: { prints: string } | (() => Promise<boolean>);
  /** Receives each line of stdout and stderr. */
  onLine?: (line: string) => void;
  /** Another user to run it as, and a working folder that this user can enter. */
  runAs?: { uid?: number; gid?: number; cwd: string };
  /** Aborts the start. */
  signal?: AbortSignal;
}

export interface Child {
  pid: number;
  /** Resolves when the process has ended, with a message that holds its last lines. */
  ended: Promise<string>;
  /** Sends the signal, then SIGKILL if that is ignored, and waits for the end. */
  stop: (signal?: NodeJS.Signals) => Promise<void>;
}

const START_LIMIT_MS = 120_000;
const STOP_LIMIT_MS = 15_000;
const LINES_KEPT = 15;

/** Signals a child and whatever it has started. */
export function signalGroup(pid: number, signal: NodeJS.Signals): void {
  try {
    if (pid > 0) process.kill(-pid, signal);
  } catch {
    // The process group has already ended.
  }
}

/** Ends the child when this process ends, even by SIGKILL: a shell waits for our pipe to close. */
function stopWhenOrphaned(pid: number): () => Promise<unknown> {
  const script = `read line || { kill -TERM -${pid}; kill -CONT -${pid}; }`;
  const watcher = execa("sh", ["-c", script], { detached: true, reject: false });
  return () => {
    watcher.stdin.end("released\n");
    return watcher;
  };
}

/** Starts a program and waits until it is ready. A failed start leaves no process behind. */
export async function startChild(options: ChildOptions): Promise<Child> {
  const subprocess = execa(options.file, options.args, {
    ...options.runAs,
    env: options.env,
    stdin: "ignore",
    all: true,
    buffer: false,
    reject: false,
    // In a group of its own, Ctrl-C does not reach it, so its parent can stop things in order.
    detached: true,
  });
  const pid = subprocess.pid ?? 0;
  const release = pid === 0 ? undefined : stopWhenOrphaned(pid);

  const { isReady } = options;
  let [running, hasPrinted] = [true, false];
  const ended = (async () => {
    const lastLines: string[] = [];
    for await (const line of subprocess.iterable({ from: "all" })) {
      hasPrinted ||= "prints" in isReady && line.includes(isReady.prints);
      options.onLine?.(line);
      if (lastLines.push(line) > LINES_KEPT) lastLines.shift();
    }
    const { exitCode, signal, originalMessage } = await subprocess;
    running = false;
    await release?.();
    const how = originalMessage || signal || `exit code ${exitCode}`;
    return [`${options.name} ended (${how})`, ...lastLines].join("\n  ");
  })();

  async function stop(signal: NodeJS.Signals = "SIGTERM"): Promise<void> {
    // SIGKILL goes to the whole group. After any other signal, the program stops its own children.
    if (running && signal === "SIGKILL") signalGroup(pid, signal);
    else subprocess.kill(signal);
    const force = setTimeout(() => signalGroup(pid, "SIGKILL"), STOP_LIMIT_MS);
    await ended;
    clearTimeout(force);
  }

  const giveUpMs = performance.now() + START_LIMIT_MS;
  while (!("prints" in isReady ? hasPrinted : await isReady().catch(() => false))) {
    if (!running || options.signal?.aborted || performance.now() > giveUpMs) {
      await stop("SIGKILL");
      options.signal?.throwIfAborted();
      throw new SurgegateError("start_failed", `before it was ready, ${await ended}`);
    }
    await sleep(50);
  }
  return { pid, ended, stop };
}

/** An `isReady` for a program that serves HTTP. */
export function answersOk(url: string): () => Promise<boolean> {
  return async () => {
    const response = await fetch(url, { signal: AbortSignal.timeout(2000) });
    await response.body?.cancel();
    return response.ok;
  };
}
