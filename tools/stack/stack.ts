// The whole system on loopback, each part in a process of its own.
import { rm, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { stringify } from "yaml";
import type { Config } from "../../contracts/config/config.ts";
import { renderLocalEnvoy } from "../../render/local-envoy.ts";
import { type ConfigFiles, parseConfig, readConfigTexts } from "../../service/config/load.ts";
import type { LoadedConfig } from "../../service/service.ts";
import { findEnvoy } from "../programs/envoy.ts";
import { findRedis } from "../programs/redis.ts";
import { choosePorts, overlayFor, type PartName, type Ports } from "./addresses.ts";
import { freePort, urlOf } from "../programs/ports.ts";
import { addressesFile, lockDataFolder, stackSecrets, type StackSecrets } from "./data-folder.ts";
import { startEnvoy } from "./envoy.ts";
import { type Launch, Part } from "./part.ts";
import { waitUntilReady } from "./readiness.ts";
import { startRedis } from "./redis.ts";
import { startServe } from "./serve.ts";
import { relayTokensFile } from "./tokens-file.ts";

export interface StackOptions {
  config: string;
  dataDir: string;
  /** Parts that are not named take any free port. */
  ports?: Ports;
  /** The demo shop's capacity, in units a second. */
  shopCapacity?: number;
  /** Called when a part ends by itself. The others keep running, as they would in production. */
  onCrash?: (message: string) => void;
  /** Aborts the start. */
  signal?: AbortSignal;
}

export interface StackUrls {
  edge: string;
  envoy: string;
  admitter: string;
  sidecar: string;
  ledger: string;
  backend: string;
  reconcile?: string;
}

export interface Stack {
  /** The user's config, without the stack's addresses. */
  config: Config;
  urls: StackUrls;
  secrets: StackSecrets;
  /** The config and the overlay with the stack's addresses, to pass to other commands. */
  files: Required<ConfigFiles>;
  parts: Partial<Record<PartName, Part>>;
  stop(): Promise<void>;
}

/** Parts stop in the reverse order, so the ledger books the last grant and nothing is stranded. */
const START_ORDER: PartName[][] = [
  ["redis"],
  ["ledger"],
  ["sidecar", "reconcile"],
  ["shop", "envoy", "edge", "admitter"],
];

interface LaunchContext {
  options: StackOptions;
  files: Required<ConfigFiles>;
  loaded: LoadedConfig;
  secrets: StackSecrets["values"];
}

function launcher(
  name: PartName,
  port: number,
  { options, files, loaded, secrets }: LaunchContext,
): Launch {
  const { dataDir, signal, shopCapacity } = options;
  const own = { port, signal, dataDir: resolve(dataDir, name) };
  if (name === "redis") return (onLine) => startRedis({ ...own, onLine });
  if (name === "envoy") {
    const envoy = { ...own, secrets, adminPort: loaded.config.filter.listen.adminPort };
    return (onLine) =>
      startEnvoy({ ...envoy, onLine, render: (at) => renderLocalEnvoy(loaded, at) });
  }
  const args = ["--config", files.config, "--overlay", files.overlay, "--data", resolve(dataDir)];
  if (name === "shop" && shopCapacity) args.push("--capacity", String(shopCapacity));
  return (onLine) => startServe({ name, port, args, secrets, signal, onLine });
}

async function startAll(parts: Stack["parts"]): Promise<void> {
  for (const group of START_ORDER) {
    const starts = group.map(async (name) => parts[name]?.start());
    // One failure must not leave the others half started.
    await Promise.allSettled(starts);
    await Promise.all(starts);
  }
}

/** A failed start leaves nothing running. */
export async function startStack(options: StackOptions): Promise<Stack> {
  const { dataDir, onCrash } = options;
  const configTexts = await readConfigTexts({ config: options.config });
  const { config } = parseConfig(configTexts);
  await using started = new AsyncDisposableStack();
  started.use(lockDataFolder(dataDir));
  const secrets = stackSecrets(dataDir, process.env);
  started.use(relayTokensFile(dataDir, secrets));
  const ports = await choosePorts(config, options.ports ?? {});
  await Promise.all([findEnvoy(), ports.redis === undefined ? undefined : findRedis()]);

  const files = { config: resolve(options.config), overlay: addressesFile(dataDir) };
  const overlayText = stringify(overlayFor(config, ports, await freePort()));
  await writeFile(files.overlay, overlayText);
  started.defer(() => rm(files.overlay, { force: true }));
  const loaded = parseConfig([...configTexts, { file: files.overlay, text: overlayText }]);
  const context = { options, files, loaded, secrets: secrets.values };
  const parts: Stack["parts"] = {};
  for (const [name, port] of Object.entries(ports) as [PartName, number][]) {
    parts[name] = new Part(launcher(name, port, context), {
      logFile: join(dataDir, `logs/${name}.log`),
      onCrash,
    });
  }
  for (const group of START_ORDER) {
    started.defer(async () => {
      await Promise.all(group.map(async (name) => parts[name]?.stop()));
    });
  }

  const urls = {
    edge: urlOf(ports.edge),
    envoy: urlOf(ports.envoy),
    admitter: urlOf(ports.admitter),
    sidecar: urlOf(ports.sidecar),
    ledger: urlOf(ports.ledger),
    backend: config.backend ?? urlOf(ports.shop),
    reconcile: ports.reconcile === undefined ? undefined : urlOf(ports.reconcile),
  };
  await startAll(parts);
  const lastWarnings = (): string[] => Object.values(parts).flatMap((it) => it.lastWarning ?? []);
  await waitUntilReady(config, urls, {
    token: secrets.token,
    lastWarnings,
    signal: options.signal,
  });
  const running = started.move();
  return { config, urls, secrets, files, parts, stop: () => running.disposeAsync() };
}
