// Stores what the control law has learned, and the overrides in force, in one JSON file.
import { readFile, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { messageOf, SurgegateError } from "../../contracts/errors.ts";
import { overrideSchema } from "../../contracts/messages/admitter.ts";
import type { Logger } from "../../service/log.ts";
import { lawStateSchema } from "../law/state.ts";
import { WriteQueue } from "./write-queue.ts";

const FORMAT = 1;

/** Maps the keys of the law's state that format 1 stores under another name to that name. */
const STORED_NAMES: Record<string, string> = {
  edgeOutage: "cutOff",
  overloadedSeconds: "hotSeconds",
  overloadedSecond: "hotSecond",
  healthyHistograms: "calm",
  healthySeconds: "calmSeconds",
  overSetpointSeconds: "stuckSeconds",
  overSetpointFromUnits: "stuckFromUnits",
  minRateSeconds: "starvedSeconds",
  ineffective: "futile",
  lowest: "quiet",
};
const CODE_NAMES = Object.fromEntries(
  Object.entries(STORED_NAMES).map(([inCode, stored]) => [stored, inCode]),
);

function renameKeys(value: unknown, names: Record<string, string>): unknown {
  if (Array.isArray(value)) return value.map((item) => renameKeys(item, names));
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [names[key] ?? key, renameKeys(item, names)]),
  );
}

const savedSchema = z.object({
  format: z.literal(FORMAT),
  savedAtMs: z.number(),
  law: z.preprocess((stored) => renameKeys(stored, CODE_NAMES), lawStateSchema),
  overrides: z.record(z.string(), overrideSchema),
  /** How many Envoys were reporting. */
  envoys: z.int().nonnegative(),
});

export type Saved = z.output<typeof savedSchema>;

export class StateFile {
  readonly writes = new WriteQueue();
  readonly #path: string;

  constructor(dataDir: string) {
    this.#path = join(dataDir, "admitter-state.json");
  }

  /** Returns null for a cold start. A damaged file is renamed, since the law can learn again. */
  async read(log: Logger): Promise<Saved | null> {
    try {
      const content: unknown = JSON.parse(await readFile(this.#path, "utf8"));
      const { format } = z.object({ format: z.int() }).parse(content);
      if (format <= FORMAT) return savedSchema.parse(content);
      throw new SurgegateError(
        "newer_format",
        `${this.#path} has format ${format}, and this release reads up to ${FORMAT}; ` +
          "run the newer release, or move the file away to start cold",
      );
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === "ENOENT") return null;
      if (!(error instanceof SyntaxError || error instanceof z.ZodError)) throw error;
      const keptAs = `${this.#path}.damaged`;
      await rename(this.#path, keptAs);
      log.error({ keptAs, problem: messageOf(error) }, "the state file is damaged; starting cold");
      return null;
    }
  }

  /** Replaces the file atomically, after any write in progress. */
  write(state: Omit<Saved, "format" | "savedAtMs">): Promise<void> {
    const law = renameKeys(state.law, STORED_NAMES);
    const text = JSON.stringify({ format: FORMAT, savedAtMs: Date.now(), ...state, law });
    return this.writes.add(async () => {
      await writeFile(`${this.#path}.new`, text);
      await rename(`${this.#path}.new`, this.#path);
    });
  }
}
