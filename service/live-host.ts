import { Gauge, Registry } from "@prometheus-io/client";
import { LiveConfig } from "./config/live.ts";
import type { ConfigFiles } from "./config/load.ts";
import { every } from "./every.ts";
import { hostService, type RunningService } from "./host.ts";
import type { Address } from "./http/listen.ts";
import { createLogger } from "./log.ts";
import type { StartService } from "./service.ts";

const CONFIG_CHECK_MS = 500;

export interface LiveHostOptions {
  name: string;
  files: ConfigFiles;
  dataDir: string;
  address: Address;
}

/** Hosts a service whose config follows its file. */
export async function hostWithLiveConfig(
  start: StartService,
  { files, ...options }: LiveHostOptions,
): Promise<RunningService> {
  const log = createLogger(options.name);
  const metrics = new Registry();
  const live = await LiveConfig.open(files, log, metrics);
  new Gauge({
    name: "surgegate_resident_memory_bytes",
    help: "The process's resident memory.",
    registers: [metrics],
    collect(): void {
      this.set(process.memoryUsage.rss());
    },
  });

  const running = await hostService(start, {
    ...options,
    loaded: () => live.loaded,
    configRejection: () => live.rejection,
    environment: process.env,
    log,
    metrics,
  });
  const watching = every(
    CONFIG_CHECK_MS,
    () => live.reloadIfChanged(),
    (error) => log.error({ err: error }, "the config could not be checked"),
  );
  log.info({ url: running.url, configVersion: live.loaded.version }, "started");
  return {
    url: running.url,
    stop: async () => {
      await watching.stop();
      await running.stop();
      log.info("stopped");
    },
  };
}
