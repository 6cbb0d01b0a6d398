import { once } from "node:events";
import { Command } from "commander";
import { alignColumns } from "../../service/terminal-table.ts";
import { every } from "../../service/every.ts";
import type { Stack } from "../../tools/stack/stack.ts";
import { firstPageRoute } from "../../contracts/config/first-page.ts";
import { configOption, dataOption, parsedBy, port, positive } from "../program.ts";
import { stopSignal } from "../../service/stop-signal.ts";

const CONFIG_CHECK_MS = 500;

interface UpOptions {
  config: string;
  data: string;
  json?: boolean;
  freePorts?: boolean;
  port?: number;
  shopCapacity?: number;
}

function describe({ config, urls, secrets }: Stack, data: string): string {
  const rows = Object.entries(urls).filter(([, url]) => url !== undefined);
  // npm sets this variable for npx and for scripts, where the command may not be on the user's PATH.
  const command = process.env.npm_command === undefined ? "surgegate" : "npx surgegate";
  const [room] = Object.keys(config.rooms);
  const waysToQueue = [
    `Queue     ${command} room pause ${room}   (then visit in a private window)`,
    `Crowd     ${command} rehearse --url ${urls.edge}`,
  ];
  return [
    "Surgegate is up.",
    "",
    ...alignColumns(rows, "  "),
    "",
    `Visit     ${urls.edge}${firstPageRoute(config.routes).path}`,
    ...(room === undefined ? [] : waysToQueue),
    `Console   ${urls.admitter}/   (sign in with the token in ${secrets.tokenFile})`,
    `Logs      ${data}/logs/`,
    "",
    "Ctrl-C stops everything.",
  ].join("\n");
}

function warn(message: string | undefined): void {
  if (message !== undefined) console.error(`\n${message}`);
}

async function up(options: UpOptions): Promise<void> {
  const signal = stopSignal();
  const { startStack } = await import("../../tools/stack/stack.ts");
  const { DEFAULT_PORTS } = await import("../../tools/stack/addresses.ts");
  const { followConfig } = await import("../up/config-changes.ts");
  const { startWarnings } = await import("../up/warnings.ts");
  const configChange = await followConfig(options.config);
  const ports = options.json || options.freePorts ? {} : DEFAULT_PORTS;

  const stack = await startStack({
    config: options.config,
    dataDir: options.data,
    ports: options.port === undefined ? ports : { ...ports, edge: options.port },
    shopCapacity: options.shopCapacity,
    onCrash: (message) => console.error(message),
    signal,
  }).catch((error: unknown) => {
    if (!signal.aborted) throw error;
  });
  if (stack === undefined) return;

  const line = JSON.stringify({ ...stack.urls, token: stack.secrets.token });
  console.log(options.json ? line : describe(stack, options.data));
  for (const warning of await startWarnings(stack)) warn(warning);
  const watching = every(CONFIG_CHECK_MS, async () => warn(await configChange()), console.error);
  if (!signal.aborted) await once(signal, "abort");
  await watching.stop();
  await stack.stop();
}

export function upCommand(): Command {
  return new Command("up")
    .description("run the whole stack on loopback")
    .addOption(configOption())
    .addOption(dataOption())
    .option("--json", "take free ports, and print one line with the URLs and a token")
    .option("--free-ports", "take any free ports in place of the usual ones")
    .option("--port <port>", "the edge's port", parsedBy(port))
    .option("--shop-capacity <units>", "the demo shop's requests a second", parsedBy(positive))
    .action(up);
}
