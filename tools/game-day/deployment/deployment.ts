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
import { FIRST_TUNING, SHOP_CAPACITY, siteConfig, type Tuning } from "../site.ts";
import { type Balancer, startBalancer } from "./balancer.ts";
import { startStores, type Stores } from "./stores.ts";

/** In the order that they start. */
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

export type OurPart = (typeof NAMES)[number];

/** What a game day or a soak is given. */
export interface Stage {
  folder: string;
  /** The same seed plays the same crowd. */
  seed: number;
  say: (line: string) => void;
  signal: AbortSignal;
}

export interface Deployment extends AsyncDisposable {
  parts: Record<OurPart, Part>;
  ports: Record<OurPart, number>;
  stores: Stores;
  ingress: Balancer;
  /** What a part is given when it next starts. */
  secrets: Record<string, string>;
  config: string;
  dataDir: string;
  /** The last words of each program that has ended without being told to. */
  crashes: string[];
  endpoint(name: OurPart): Endpoint;
  /** Rewrites the config file, which the services reload. */
  tune(changes: Partial<Tuning>): Promise<void>;
}

async function byName<Value>(
  make: (name: OurPart) => Value | Promise<Value>,
): Promise<Record<OurPart, Value>> {
  const entries = await Promise.all(NAMES.map(async (name) => [name, await make(name)]));
  return Object.fromEntries(entries) as Record<OurPart, Value>;
}

/** `env` is for our services. */
export async function deploy(options: Stage, env?: NodeJS.ProcessEnv): Promise<Deployment> {
  const { folder: dataDir, say, signal } = options;
  say("Starting MySQL, Kafka, Prometheus, Redis with Sentinel, and every part.");
  const crashes: string[] = [];
  function onCrash(message: string): void {
    crashes.push(message);
    say(message);
  }
  await using started = new AsyncDisposableStack();
  await mkdir(join(dataDir, "logs"), { recursive: true });
  const { values: secrets, token } = stackSecrets(dataDir, {});
  const ports = await byName(() => freePort());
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
  const tuning = { ...FIRST_TUNING };
  function tune(changes: Partial<Tuning>): Promise<void> {
    const site = siteConfig(Object.assign(tuning, changes), stores.prometheusUrl);
    return writeFile(config, stringify({ ...site, ...addresses }));
  }
  await tune({});
  const loaded = await loadConfig({ config });

  function launcher(name: OurPart): Launch {
    const [kind = name] = name.split("-");
    const common = { port: ports[name], secrets, signal };
    if (kind === "envoy") {
      const own = { ...common, dataDir: join(dataDir, name) };
      return (onLine) =>
        startEnvoy({ ...own, onLine, render: (at) => renderLocalEnvoy(loaded, at) });
    }
    const args = ["--config", config, "--data", dataDir];
    if (kind === "shop") args.push("--capacity", String(SHOP_CAPACITY));
    return (onLine) => startServe({ ...common, name: kind, args, env, onLine });
  }
  const parts = await byName(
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
    tune,
    endpoint: (name) => ({ url: urlOf(ports[name]), token }),
    [Symbol.asyncDispose]: () => running.disposeAsync(),
  };
}
