import { isDeepStrictEqual } from "node:util";
import { Gauge, type Registry } from "@prometheus-io/client";
import { messageOf } from "../../contracts/errors.ts";
import type { Logger } from "../log.ts";
import type { LoadedConfig } from "../service.ts";
import { type ConfigFiles, type ConfigText, parseConfig, readConfigTexts } from "./load.ts";

/** The config of a running service. A change takes effect whole, or not at all. */
export class LiveConfig {
  loaded: LoadedConfig;
  /** Why the file's current content was rejected, or `undefined` if it is in force. */
  rejection: string | undefined;

  readonly #files: ConfigFiles;
  readonly #log: Logger;
  #lastRead: ConfigText[];
  #lastParsed: ConfigText[] | undefined;

  static async open(files: ConfigFiles, log: Logger, metrics: Registry): Promise<LiveConfig> {
    const live = new LiveConfig(files, await readConfigTexts(files), log);
    new Gauge({
      name: "surgegate_config_last_reload_successful",
      help: "1 while the config file is in force, 0 while a change to it is rejected.",
      registers: [metrics],
      collect(): void {
        this.set(live.rejection === undefined ? 1 : 0);
      },
    });
    return live;
  }

  private constructor(files: ConfigFiles, texts: ConfigText[], log: Logger) {
    this.#files = files;
    this.#log = log;
    this.#lastRead = this.#lastParsed = texts;
    this.loaded = parseConfig(texts);
  }

  /**
   * Reads the files again, which also follows a symlink that Kubernetes has swapped. A change is
   * applied only after two checks have read the same text, because a half-written file can be valid
   * too, as with "budget: 1000" for "budget: 10000000".
   */
  async reloadIfChanged(): Promise<void> {
    try {
      const texts = await readConfigTexts(this.#files).catch((error: unknown) => {
        this.#lastParsed = undefined;
        throw error;
      });
      const isSettled = isDeepStrictEqual(texts, this.#lastRead);
      this.#lastRead = texts;
      if (!isSettled || isDeepStrictEqual(texts, this.#lastParsed)) return;

      this.#lastParsed = texts;
      this.loaded = parseConfig(texts);
      this.rejection = undefined;
      this.#log.info({ version: this.loaded.version }, "config reloaded");
    } catch (error) {
      const problems = messageOf(error);
      if (problems !== this.rejection) this.#log.error({ problems }, "config change rejected");
      this.rejection = problems;
    }
  }
}
