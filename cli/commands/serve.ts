import { once } from "node:events";
import { join } from "node:path";
import { Command } from "commander";
import type { RunningService } from "../../service/host.ts";
import type { StartService } from "../../service/service.ts";
import {
  configCommand,
  type ConfigOptions,
  dataOption,
  hideFilesFromOthers,
  parsedBy,
  port,
  positive,
} from "../program.ts";
import { stopSignal } from "../../service/stop-signal.ts";

interface ServeOptions extends ConfigOptions {
  data: string;
  host: string;
  port: number;
}

interface ShopOptions extends ServeOptions {
  capacity: number;
  unprotected?: boolean;
}

async function runUntilStopped(name: string, start: () => Promise<RunningService>): Promise<void> {
  const signal = stopSignal();
  const running = await start();
  console.log(`${name} is listening on ${running.url}`);
  if (!signal.aborted) await once(signal, "abort");
  await running.stop();
}

async function serve(name: string, start: StartService, options: ServeOptions): Promise<void> {
  const { hostWithLiveConfig } = await import("../../service/live-host.ts");
  const address = { host: options.host, port: options.port };
  await runUntilStopped(name, () =>
    hostWithLiveConfig(start, { name, address, files: options, dataDir: options.data }),
  );
}

async function serveEdge(options: ServeOptions): Promise<void> {
  const { loadConfig } = await import("../../service/config/load.ts");
  const { Secrets } = await import("../../service/secrets.ts");
  const { startEdge } = await import("../../tools/stack/edge.ts");
  const { renderWorker } = await import("../../render/worker.ts");
  const files = await renderWorker(await loadConfig(options));
  const secrets = new Secrets(process.env).present([
    "SURGEGATE_PASS_KEYS",
    "SURGEGATE_CONTROL_KEY",
    "SURGEGATE_TOKENS",
    "SURGEGATE_TURNSTILE_SECRET",
    "SURGEGATE_MODE",
  ]);
  const dataDir = join(options.data, "edge");
  await runUntilStopped("edge", () => startEdge({ files, secrets, dataDir, port: options.port }));
}

function part(name: string, description: string, usualPort: number): Command {
  return configCommand(name, description)
    .hook("preAction", hideFilesFromOthers)
    .addOption(dataOption())
    .option("--port <port>", "the port to listen on", parsedBy(port), usualPort);
}

function service(
  name: string,
  description: string,
  usualPort: number,
  load: (options: ShopOptions) => Promise<StartService>,
): Command {
  return part(name, description, usualPort)
    .option("--host <address>", "the address to listen on", "127.0.0.1")
    .action(async (options: ShopOptions) => serve(name, await load(options), options));
}

export function serveCommand(): Command {
  const parts = [
    service("admitter", "set rates and shares, and serve the console", 8080, async () => {
      return (await import("../../admitter/index.ts")).startAdmitter;
    }),
    service("sidecar", "answer checkouts' requests for rewards", 8081, async () => {
      return (await import("../../budget/sidecar/index.ts")).startSidecar;
    }),
    service("ledger", "book rewards, credit wallets and publish events", 8082, async () => {
      return (await import("../../budget/ledger/index.ts")).startLedger;
    }),
    service("reconcile", "reconcile each night, and serve the audit desk", 8083, async () => {
      return (await import("../../reconcile/index.ts")).startReconcile;
    }),
    part("edge", "run the Worker on this machine, in workerd", 8787).action(serveEdge),
    service("shop", "run the demo shop", 9000, async (options) => {
      return (await import("../../tools/demo-shop/shop.ts")).shopService(options);
    })
      .option("--capacity <units>", "requests a second; a checkout is 5", parsedBy(positive), 500)
      .option("--unprotected", "keep the budget in the shop, as a naive one would"),
  ];
  const command = new Command("serve").description("run one part, as it is run when deployed");
  for (const each of parts) command.addCommand(each);
  return command;
}
