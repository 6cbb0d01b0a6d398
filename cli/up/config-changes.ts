// Tells the person at `surgegate up` what became of an edit to the config. The parts report that
// only in their logs, and the Worker and Envoy do not follow the file at all.
import { Registry } from "@prometheus-io/client";
import { messageOf } from "../../contracts/errors.ts";
import { filterVersion } from "../../render/envoy/settings.ts";
import { workerVersion } from "../../render/worker.ts";
import { LiveConfig } from "../../service/config/live.ts";
import { createLogger } from "../../service/log.ts";
import type { LoadedConfig } from "../../service/service.ts";

/** A text that changes with any setting that the Worker and Envoy read only when they start. */
async function versionAtStart(loaded: LoadedConfig): Promise<string> {
  return [await workerVersion(loaded), filterVersion(loaded), loaded.config.backend].join();
}

/** Returns a function to call at intervals, which gives a message once for each change. */
export async function followConfig(file: string): Promise<() => Promise<string | undefined>> {
  const live = await LiveConfig.open(
    { config: file },
    createLogger("up", "silent"),
    new Registry(),
  );
  const running = await versionAtStart(live.loaded);
  const rejected = (problems: string): string =>
    `${file} has a mistake, so the last good config stays in force:\n${problems}`;

  async function describeChange(): Promise<string> {
    if (live.rejection !== undefined) return rejected(live.rejection);
    return (await versionAtStart(live.loaded)) === running
      ? `${file} changed, and the services reload it. "surgegate status" shows what is in force.`
      : `${file} changed in a way that the Worker or Envoy cannot reload. ` +
          'Press Ctrl-C, and run "surgegate up" again. The line is kept.';
  }

  return async () => {
    const before = live.rejection ?? live.loaded.version;
    await live.reloadIfChanged();
    if ((live.rejection ?? live.loaded.version) === before) return undefined;
    // A logo or a template that the config names may be missing.
    return describeChange().catch(messageOf);
  };
}
