import { appendFileSync } from "node:fs";
import { type Child, signalGroup } from "../programs/child.ts";

export type Launch = (onLine: (line: string) => void) => Promise<Child>;

export interface PartOptions {
  logFile?: string;
  /** Called when the program ends without having been told to. */
  onCrash?: (message: string) => void;
}

/** One program of a stack. It can be stopped, killed or frozen, and started again. */
export class Part {
  /** The last warning or error that it logged. */
  lastWarning: string | undefined;
  readonly #launch: Launch;
  readonly #options: PartOptions;
  #child: Child | undefined;

  constructor(launch: Launch, options: PartOptions = {}) {
    this.#launch = launch;
    this.#options = options;
  }

  /** Undefined while it is not running. */
  get pid(): number | undefined {
    return this.#child?.pid;
  }

  async start(): Promise<void> {
    if (this.#child !== undefined) return;
    const { logFile, onCrash } = this.#options;
    const child = await this.#launch((line) => {
      if (/^\{"level":"(?:warn|error)"/.test(line)) this.lastWarning = line;
      if (logFile !== undefined) appendFileSync(logFile, `${line}\n`);
    });
    this.#child = child;
    void child.ended.then((message) => {
      if (this.#child !== child) return;
      this.#child = undefined;
      onCrash?.(message);
    });
  }

  stop(): Promise<void> {
    this.thaw();
    return this.#end("SIGTERM");
  }

  kill(): Promise<void> {
    return this.#end("SIGKILL");
  }

  /** Suspends the program. It keeps its sockets open and answers nothing, like a hung machine. */
  freeze(): void {
    signalGroup(this.pid ?? 0, "SIGSTOP");
  }

  thaw(): void {
    signalGroup(this.pid ?? 0, "SIGCONT");
  }

  async #end(signal: NodeJS.Signals): Promise<void> {
    const child = this.#child;
    this.#child = undefined;
    await child?.stop(signal);
  }
}
