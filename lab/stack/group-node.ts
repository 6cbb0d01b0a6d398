import { type Child, signalGroup } from "../programs/child.ts";

/** One process of a group, for drills to kill, freeze and start again. */
export class GroupNode {
  readonly name: string;
  /** Where the others reach it. */
  readonly port: number;
  readonly dataDir: string;
  readonly #launch: () => Promise<Child>;
  #child: Child | undefined;

  constructor(
    { name, port, dataDir }: { name: string; port: number; dataDir: string },
    launch: () => Promise<Child>,
  ) {
    this.name = name;
    this.port = port;
    this.dataDir = dataDir;
    this.#launch = launch;
  }

  get isRunning(): boolean {
    return this.#child !== undefined;
  }

  /** With the arguments that it first had, and whatever is in its folder. */
  async start(): Promise<void> {
    this.#child ??= await this.#launch();
  }

  /** kill -9 */
  async kill(): Promise<void> {
    const child = this.#child;
    this.#child = undefined;
    await child?.stop("SIGKILL");
  }

  /** It keeps its sockets open and answers nothing, like a hung machine. */
  freeze(): void {
    signalGroup(this.#child?.pid ?? 0, "SIGSTOP");
  }

  thaw(): void {
    signalGroup(this.#child?.pid ?? 0, "SIGCONT");
  }
}
