// Stores what the control law has learned, and the overrides in force, in one JSON file.
import { readFile, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { messageOf, SurgegateError } from "../../contracts/errors.ts";
import { overrideSchema } from "../../contracts/messages/admitter.ts";
import type { Logger } from "../../service/log.ts";
import { lawStateSchema } from "../law/state.ts";
import { lawFromFormat1 } from "./law-format-1.ts";
import { WriteQueue } from "./write-queue.ts";

const FORMAT = 2;

const savedSchema = z.object({
  format: z.literal(FORMAT),
  savedAtMs: z.number(),
  law: lawStateSchema,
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
      const stored = z.looseObject({ format: z.int() }).parse(content);
      const { format } = stored;
      const law = format === 1 ? lawFromFormat1(stored.law) : stored.law;
      if (format <= FORMAT) return savedSchema.parse({ ...stored, format: FORMAT, law });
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
    const text = JSON.stringify({ format: FORMAT, savedAtMs: Date.now(), ...state });
    return this.writes.add(async () => {
      await writeFile(`${this.#path}.new`, text);
      await rename(`${this.#path}.new`, this.#path);
    });
  }
}
