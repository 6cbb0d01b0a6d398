// `surgegate serve NAME` for one service. It imports no service, so that the image of each service
// can have this command without the code of the others.
import { once } from "node:events";
import { Command } from "commander";
import type { RunningService } from "../../service/host.ts";
import type { StartService } from "../../service/service.ts";
import { stopSignal } from "../../service/stop-signal.ts";
import {
  configCommand,
  type ConfigOptions,
  dataOption,
  hideFilesFromOthers,
  parsedBy,
  port,
} from "../program.ts";

export interface ServeOptions extends ConfigOptions {
  data: string;
  host: string;
  port: number;
}

const SERVERS = {
  admitter: { port: 8080, description: "set rates and shares, and serve the console" },
  sidecar: { port: 8081, description: "answer checkouts' requests for rewards" },
  ledger: { port: 8082, description: "book rewards, credit wallets and publish events" },
  reconcile: { port: 8083, description: "reconcile each night, and serve the audit desk" },
  edge: { port: 8787, description: "run the waiting room without Cloudflare, in workerd" },
  shop: { port: 9000, description: "run the demo shop" },
};

type ServerName = keyof typeof SERVERS;

export async function runUntilStopped(
  name: ServerName,
  start: () => Promise<RunningService>,
): Promise<void> {
  const signal = stopSignal();
  const running = await start();
  console.log(`${name} is listening on ${running.url}`);
  if (!signal.aborted) await once(signal, "abort");
  await running.stop();
}

/** A subcommand of `serve` with the options that they all take, and no action yet. */
export function serverCommand(name: ServerName): Command {
  return configCommand(name, SERVERS[name].description)
    .hook("preAction", hideFilesFromOthers)
    .addOption(dataOption())
    .option("--host <address>", "the address to listen on", "127.0.0.1")
    .option("--port <port>", "the port to listen on", parsedBy(port), SERVERS[name].port);
}

/** A subcommand of `serve` that calls `load` only when it is run, so other commands start quickly. */
export function serviceCommand<Options extends ServeOptions>(
  name: ServerName,
  load: (options: Options) => Promise<StartService>,
): Command {
  async function serve(options: Options): Promise<void> {
    const start = await load(options);
    const { hostWithLiveConfig } = await import("../../service/live-host.ts");
    const address = { host: options.host, port: options.port };
    await runUntilStopped(name, () =>
      hostWithLiveConfig(start, { name, address, files: options, dataDir: options.data }),
    );
  }
  return serverCommand(name).action(serve);
}

export function serveCommandWith(...subcommands: Command[]): Command {
  const command = new Command("serve").description("run one part, as it is run when deployed");
  for (const each of subcommands) command.addCommand(each);
  return command;
}
