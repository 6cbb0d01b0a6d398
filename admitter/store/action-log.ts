// The log of operators' actions: an append-only file with one JSON object a line.
import { existsSync } from "node:fs";
import { appendFile, readFile } from "node:fs/promises";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { type Action, actionSchema, type NewAction } from "../../contracts/messages/actions.ts";
import type { Logger } from "../../service/log.ts";
import { pushNewest } from "../numbers.ts";
import { WriteQueue } from "./write-queue.ts";

const FORMAT = 1;
/** The API serves at most this many actions. The file keeps them all. */
export const ACTIONS_SERVED = 1000;

const pathIn = (dataDir: string): string => join(dataDir, "admitter-actions.jsonl");

function parseLine(line: string, log?: Logger): Action[] {
  try {
    return [actionSchema.parse(JSON.parse(line))];
  } catch {
    log?.warn("skipped a damaged line of the action log");
    return [];
  }
}

/** Every action in the file, in the order written. */
export async function readActions(dataDir: string): Promise<Action[]> {
  const text = existsSync(pathIn(dataDir)) ? await readFile(pathIn(dataDir), "utf8") : "";
  return text.split("\n").flatMap((line) => parseLine(line));
}

export class ActionLog {
  readonly writes = new WriteQueue();
  readonly #path: string;
  readonly #log: Logger;
  #newestFirst: Action[] = [];
  /** Lines that the file does not have yet, oldest first. */
  readonly #unwritten: string[] = [];

  constructor(dataDir: string, log: Logger) {
    this.#path = pathIn(dataDir);
    this.#log = log;
  }

  async open(): Promise<void> {
    const text = await readFile(this.#path, { encoding: "utf8", flag: "a+" });
    // A crash may have left the last line unfinished. Ending it keeps the next line readable.
    if (text !== "" && !text.endsWith("\n")) await appendFile(this.#path, "\n");
    const lines = text.split("\n").filter((line) => line !== "");
    const recent = lines.slice(-ACTIONS_SERVED).reverse();
    this.#newestFirst = recent.flatMap((line) => parseLine(line, this.#log));
  }

  /** The action has already happened, so a full disk is logged and does not fail it. */
  async record(done: NewAction, at = new Date().toISOString()): Promise<void> {
    const action = { at, room: null, ...done };
    this.#log.info(done, "an operator acted");
    pushNewest(this.#newestFirst, action, ACTIONS_SERVED);
    this.#unwritten.push(`${JSON.stringify({ format: FORMAT, ...action })}\n`);
    await this.flush().catch((err: unknown) =>
      this.#log.error({ err }, "cannot write the action log; the action is kept until it can be"),
    );
  }

  /** Appends the unwritten lines. With none, it still checks that the file can be opened. */
  flush(): Promise<void> {
    return this.writes.add(async () => {
      const lines = [...this.#unwritten];
      // A failed write may have left part of a line, so the retry starts on a new line.
      const start = this.writes.isWritable || lines.length === 0 ? "" : "\n";
      await appendFile(this.#path, start + lines.join(""));
      this.#unwritten.splice(0, lines.length);
    });
  }

  has(action: Action): boolean {
    return this.#newestFirst.some((known) => isDeepStrictEqual(known, action));
  }

  /** Another service may report an action late, so the order of the file is not that of time. */
  newest(limit: number): Action[] {
    return this.#newestFirst.toSorted((a, b) => b.at.localeCompare(a.at)).slice(0, limit);
  }
}
