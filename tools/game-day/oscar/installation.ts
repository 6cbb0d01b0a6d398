// Surgegate in front of a backend, run only through its command, so that any release can run it.
import { readFileSync } from "node:fs";
import { appendFile, mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";
import { parseDocument, stringify } from "yaml";
import type { ConfigInput } from "../../../contracts/config/config.ts";
import { packageFile } from "../../../service/package-file.ts";
import { freePort, urlOf } from "../../programs/ports.ts";
import { surgegateCommand } from "../../programs/surgegate.ts";
import type { Endpoint } from "../../shared/api.ts";
import { stackSecrets } from "../../stack/data-folder.ts";
import { startEnvoy } from "../../stack/envoy.ts";
import { type Launch, Part } from "../../stack/part.ts";
import { startRedis } from "../../stack/redis.ts";
import { startServe } from "../../stack/serve.ts";
import { type Balancer, startBalancer } from "../deployment/balancer.ts";
import { type Books, byName, type RunOptions } from "../deployment/deployment.ts";
import { oscarConfig, type OscarSettings } from "./site.ts";

/** The parts, in the order in which they start. */
const NAMES = ["redis", "ledger", "sidecar-1", "envoy-1", "envoy-2", "edge", "admitter"] as const;
type PartName = (typeof NAMES)[number];

/** The default data folder, which the guides' commands name. */
const DATA_FOLDER = ".surgegate";

export interface Installation extends Books, AsyncDisposable {
  parts: Record<PartName, Part>;
  ports: Record<PartName, number>;
  ingress: Balancer;
  secrets: Record<string, string>;
  /** What each program that ended without being told to, or command that failed, last printed. */
  crashes: string[];
  endpoint(name: PartName): Endpoint;
  /** Rewrites the config file. With `isUpgraded`, whatever is started next is of this release. */
  updateConfig(changes: Partial<OscarSettings>): Promise<void>;
  /** Runs a program in the folder of the config, as an operator would. */
  run(file: string, args: string[]): Promise<void>;
  surgegate(...args: string[]): Promise<void>;
}

/** The rendered envoy.yaml, on the ports of one of the Envoys. */
function onPorts(file: string, { port, adminPort }: { port: number; adminPort: number }): string {
  const document = parseDocument(readFileSync(file, "utf8"));
  const portValue = ["address", "socket_address", "port_value"];
  document.setIn(["admin", ...portValue], adminPort);
  document.setIn(["static_resources", "listeners", 0, ...portValue], port);
  return document.toString();
}

/** Starts every part from `earlierRelease`, with the books in SQLite. */
export async function install(
  earlierRelease: string,
  backend: string,
  { folder, log, signal }: RunOptions,
): Promise<Installation> {
  await using started = new AsyncDisposableStack();
  const crashes: string[] = [];
  function onCrash(message: string): void {
    crashes.push(message);
    log(message);
  }
  const [config, dataDir] = [join(folder, "surgegate.yaml"), join(folder, DATA_FOLDER)];
  const rendered = join(folder, "rendered/envoy");
  await mkdir(join(dataDir, "logs"), { recursive: true });
  const { values, token } = stackSecrets(dataDir, {});
  // Release 0.1.0 refuses to start with a role that it does not know.
  const secrets = {
    ...values,
    SURGEGATE_TOKENS: `local:checkout+viewer+operator+finance:${token}`,
  };
  const ports = await byName(NAMES, () => freePort());
  const listen = { port: ports["envoy-1"], adminPort: await freePort() };
  const ingress = started.use(await startBalancer([ports["envoy-1"], ports["envoy-2"]]));
  const addresses: ConfigInput = {
    backend,
    edge: { url: urlOf(ports.edge), origin: ingress.url },
    filter: { listen, wasmPath: join(rendered, "filter.wasm") },
    admitter: { url: urlOf(ports.admitter) },
    sidecar: { url: urlOf(ports["sidecar-1"]) },
    ledger: { url: urlOf(ports.ledger) },
    redis: { url: `redis://127.0.0.1:${ports.redis}` },
  };

  const settings: OscarSettings = { isUpgraded: false, hasLane: false, budget: 100_000_000 };
  const release = (): string => (settings.isUpgraded ? packageFile(".") : earlierRelease);
  const updateConfig = (changes: Partial<OscarSettings>): Promise<void> =>
    writeFile(config, stringify(oscarConfig(Object.assign(settings, changes), addresses)));

  async function run(file: string, args: string[]): Promise<void> {
    const options = { cwd: folder, env: secrets, cancelSignal: signal, reject: false };
    const { failed, command, all } = await execa(file, args, { ...options, all: true });
    signal.throwIfAborted();
    await appendFile(join(dataDir, "logs/commands.log"), `$ ${command}\n${all}\n`);
    if (failed) onCrash(`${command} failed:\n${all}`);
  }
  const surgegate = (...args: string[]): Promise<void> => run(...surgegateCommand(args, release()));

  function launcher(name: PartName): Launch {
    const [kind = name] = name.split("-");
    const own = { port: ports[name], secrets, signal, dataDir: join(dataDir, name) };
    if (kind === "redis") return (onLine) => startRedis({ ...own, onLine });
    if (kind === "envoy") {
      const adminPort = name === "envoy-1" ? listen.adminPort : undefined;
      const file = join(rendered, "envoy.yaml");
      return (onLine) =>
        startEnvoy({ ...own, adminPort, onLine, render: (at) => onPorts(file, at) });
    }
    const args = ["--config", config, "--data", dataDir];
    return (onLine) => startServe({ ...own, name: kind, args, release: release(), onLine });
  }
  const parts = await byName(
    NAMES,
    (name) => new Part(launcher(name), { logFile: join(dataDir, `logs/${name}.log`), onCrash }),
  );
  const endpoint = (name: PartName): Endpoint => ({ url: urlOf(ports[name]), token });

  await updateConfig({});
  await surgegate("render");
  for (const name of NAMES) {
    started.defer(() => parts[name].stop());
    await parts[name].start();
  }
  const running = started.move();
  return {
    parts,
    ports,
    ingress,
    secrets,
    config,
    dataDir,
    crashes,
    endpoint,
    updateConfig,
    run,
    surgegate,
    [Symbol.asyncDispose]: () => running.disposeAsync(),
  };
}
