import { appendFileSync } from "node:fs";
import type { Child } from "../programs/child.ts";

export type Launch = (onLine: (line: string) => void) => Promise<Child>;

/** One program of the stack. It can be stopped, and started again on the same port. */
export class Part {
  readonly #launch: Launch;
  readonly #logFile: string;
  readonly #onCrash: (message: string) => void;
  #child: Child | undefined;

  constructor(launch: Launch, logFile: string, onCrash: (message: string) => void) {
    this.#launch = launch;
    this.#logFile = logFile;
    this.#onCrash = onCrash;
  }

  /** Undefined while it is not running. */
  get pid(): number | undefined {
    return this.#child?.pid;
  }

  async start(): Promise<void> {
    const child = await this.#launch((line) => appendFileSync(this.#logFile, `${line}\n`));
    this.#child = child;
    void child.ended.then((message) => {
      if (this.#child !== child) return;
      this.#child = undefined;
      this.#onCrash(message);
    });
  }

  async stop(signal?: NodeJS.Signals): Promise<void> {
    const child = this.#child;
    this.#child = undefined;
    await child?.stop(signal);
  }
}
