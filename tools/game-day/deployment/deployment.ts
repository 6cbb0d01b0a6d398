// The whole system as it is deployed: two Envoys and two sidecars, on real stores.
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { stringify } from "yaml";
import type { ConfigInput } from "../../../contracts/config/config.ts";
import { renderLocalEnvoy } from "../../../render/local-envoy.ts";
import { loadConfig } from "../../../service/config/load.ts";
import type { Endpoint } from "../../shared/api.ts";
import { freePort, urlOf } from "../../programs/ports.ts";
import { stackSecrets } from "../../stack/data-folder.ts";
import { startEnvoy } from "../../stack/envoy.ts";
import { type Launch, Part } from "../../stack/part.ts";
import { waitUntilReady } from "../../stack/readiness.ts";
import { startServe } from "../../stack/serve.ts";
import { INITIAL_SETTINGS, SHOP_CAPACITY, siteConfig, type SiteSettings } from "../site.ts";
import { type Balancer, startBalancer } from "./balancer.ts";
import { startStores, type Stores } from "./stores.ts";

/** The parts, in the order in which they start. */
const NAMES = [
  "ledger",
  "sidecar-1",
  "sidecar-2",
  "shop",
  "envoy-1",
  "envoy-2",
  "edge",
  "admitter",
] as const;

export type PartName = (typeof NAMES)[number];

/** The options of a game day or a soak test. */
export interface RunOptions {
  folder: string;
  /** The same seed generates the same visitors. */
  seed: number;
  log: (line: string) => void;
  signal: AbortSignal;
}

/** What it takes to check a running system's money, and to change its budget. */
export interface Books {
  config: string;
  dataDir: string;
  endpoint(name: "ledger" | "sidecar-1"): Endpoint;
  updateConfig(changes: { budget: number }): Promise<void>;
}

export interface Deployment extends Books, AsyncDisposable {
  parts: Record<PartName, Part>;
  ports: Record<PartName, number>;
  stores: Stores;
  ingress: Balancer;
  /** A part reads these when it starts, so a change takes effect at its next restart. */
  secrets: Record<string, string>;
  /** The last log lines of each program that has ended without being told to. */
  crashes: string[];
  endpoint(name: PartName): Endpoint;
  /** Rewrites the config file, which the services reload. */
  updateConfig(changes: Partial<SiteSettings>): Promise<void>;
}

export async function byName<Name extends string, Value>(
  names: readonly Name[],
  make: (name: Name) => Value | Promise<Value>,
): Promise<Record<Name, Value>> {
  const entries = await Promise.all(names.map(async (name) => [name, await make(name)]));
  return Object.fromEntries(entries) as Record<Name, Value>;
}

export async function deploy(options: RunOptions): Promise<Deployment> {
  const { folder: dataDir, log, signal } = options;
  log("Starting MySQL, Kafka, Prometheus, Redis with Sentinel, and every part.");
  const crashes: string[] = [];
  function onCrash(message: string): void {
    crashes.push(message);
    log(message);
  }
  await using started = new AsyncDisposableStack();
  await mkdir(join(dataDir, "logs"), { recursive: true });
  const { values: secrets, token } = stackSecrets(dataDir, {});
  const ports = await byName(NAMES, () => freePort());
  const stores = await startStores(dataDir, urlOf(ports.shop), onCrash, started);
  const ingress = started.use(await startBalancer([ports["envoy-1"], ports["envoy-2"]]));
  const sidecars = started.use(await startBalancer([ports["sidecar-1"], ports["sidecar-2"]]));

  const addresses: ConfigInput = {
    ...stores.config,
    backend: urlOf(ports.shop),
    edge: { url: urlOf(ports.edge), origin: ingress.url },
    admitter: { url: urlOf(ports.admitter) },
    sidecar: { url: sidecars.url },
    ledger: { url: urlOf(ports.ledger) },
  };
  const config = join(dataDir, "surgegate.yaml");
  const settings = { ...INITIAL_SETTINGS };
  function updateConfig(changes: Partial<SiteSettings>): Promise<void> {
    const site = siteConfig(Object.assign(settings, changes), stores.prometheusUrl);
    return writeFile(config, stringify({ ...site, ...addresses }));
  }
  await updateConfig({});
  const loaded = await loadConfig({ config });

  function launcher(name: PartName): Launch {
    const [kind = name] = name.split("-");
    const common = { port: ports[name], secrets, signal };
    if (kind === "envoy") {
      const own = { ...common, dataDir: join(dataDir, name) };
      return (onLine) =>
        startEnvoy({ ...own, onLine, render: (at) => renderLocalEnvoy(loaded, at) });
    }
    const args = ["--config", config, "--data", dataDir];
    if (kind === "shop") args.push("--capacity", String(SHOP_CAPACITY));
    return (onLine) => startServe({ ...common, name: kind, args, onLine });
  }
  const parts = await byName(
    NAMES,
    (name) => new Part(launcher(name), { logFile: join(dataDir, `logs/${name}.log`), onCrash }),
  );
  for (const name of NAMES) {
    started.defer(() => parts[name].stop());
    await parts[name].start();
  }

  const lastWarnings = (): string[] => NAMES.flatMap((name) => parts[name].lastWarning ?? []);
  const urls = { admitter: urlOf(ports.admitter), sidecar: sidecars.url };
  await waitUntilReady(loaded.config, urls, { token, lastWarnings, signal });
  const running = started.move();
  return {
    parts,
    ports,
    stores,
    ingress,
    secrets,
    config,
    dataDir,
    crashes,
    updateConfig,
    endpoint: (name) => ({ url: urlOf(ports[name]), token }),
    [Symbol.asyncDispose]: () => running.disposeAsync(),
  };
}
