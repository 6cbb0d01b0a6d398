import { once } from "node:events";
import { Command } from "commander";
import { alignColumns } from "../../service/terminal-table.ts";
import { readinessSchema } from "../../contracts/messages/readiness.ts";
import type { Stack } from "../../tools/stack/stack.ts";
import { firstPageRoute } from "../../contracts/config/first-page.ts";
import { configOption, dataOption, parsedBy, port, positive } from "../program.ts";
import { stopSignal } from "../../service/stop-signal.ts";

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
  return [
    "Surgegate is up.",
    "",
    ...alignColumns(rows, "  "),
    "",
    `Visit     ${urls.edge}${firstPageRoute(config.routes).path}`,
    `Queue     npx surgegate rehearse --url ${urls.edge}   (then visit in a private window)`,
    `Console   ${urls.admitter}/   (sign in with the token in ${secrets.tokenFile})`,
    `Logs      ${data}/logs/`,
    "",
    "Ctrl-C stops everything.",
  ].join("\n");
}

async function warnOfOpenGap({ urls, secrets }: Stack): Promise<void> {
  const { read } = await import("../../tools/shared/api.ts");
  const ledger = { url: urls.ledger, token: secrets.token };
  const readiness = await read(ledger, "/readyz", readinessSchema).catch(() => undefined);
  if (readiness?.checks.restore !== false) return;
  console.error(
    '\nThe data was restored, and rewards are pending until its gap is accounted for. Run "surgegate gap".',
  );
}

async function up(options: UpOptions): Promise<void> {
  const signal = stopSignal();
  const { startStack } = await import("../../tools/stack/stack.ts");
  const { DEFAULT_PORTS } = await import("../../tools/stack/addresses.ts");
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
  await warnOfOpenGap(stack);
  if (!signal.aborted) await once(signal, "abort");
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
