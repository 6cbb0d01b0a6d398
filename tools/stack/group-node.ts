import { type Launch, Part, type PartOptions } from "./part.ts";

/** A part that the others know by its address. It starts again with the arguments that it first had. */
export class GroupNode extends Part {
  readonly name: string;
  /** Where the others reach it. */
  readonly port: number;
  readonly dataDir: string;

  constructor(
    where: { name: string; port: number; dataDir: string },
    launch: Launch,
    options?: PartOptions,
  ) {
    super(launch, options);
    this.name = where.name;
    this.port = where.port;
    this.dataDir = where.dataDir;
  }

  get isRunning(): boolean {
    return this.pid !== undefined;
  }
}
