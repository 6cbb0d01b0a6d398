import { type Launch, Part, type PartOptions } from "./part.ts";

/** A part with a fixed name, port and folder, such as one Redis server of a Sentinel group. */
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
