// The Worker without Cloudflare. workerd answers visitors on the public port. This process starts
// it, and serves the probes and metrics on another port.
import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { invariant, SurgegateError } from "../contracts/errors.ts";
import { renderWorker } from "../render/worker.ts";
import type { ConfigFiles } from "../service/config/load.ts";
import { takeDataFolderAlone } from "../service/data-folder-lock.ts";
import type { RunningService } from "../service/host.ts";
import { createApi } from "../service/http/api.ts";
import { type Address, bind } from "../service/http/listen.ts";
import { hostWithLiveConfig } from "../service/live-host.ts";
import type { Service, ServiceContext } from "../service/service.ts";
import { connectionLimit } from "./connection-limit.ts";
import { exportMetrics } from "./metrics.ts";
import { superviseWorkerd } from "./supervisor.ts";
import { serveTokens } from "./tokens-server.ts";
import { workerdConfig } from "./workerd-config.ts";
import { readStats } from "./workerd-process.ts";

export interface EdgeOptions {
  files: ConfigFiles;
  dataDir: string;
  address: Address;
  adminAddress: Address;
}

const ROOM_SECRETS = ["SURGEGATE_PASS_KEYS", "SURGEGATE_CONTROL_KEY"] as const;
const WORKER_SECRETS = [
  ...ROOM_SECRETS,
  "SURGEGATE_INVITE_KEYS",
  "SURGEGATE_TURNSTILE_SECRET",
  "SURGEGATE_MODE",
] as const;

/** Tries the address first, for a clear error, and so that port 0 stays one port across restarts. */
async function checkedAddress(address: Address): Promise<string> {
  const server = createServer();
  const port = await bind(server, address);
  server.closeAllConnections();
  await server[Symbol.asyncDispose]();
  return `${address.host.includes(":") ? `[${address.host}]` : address.host}:${port}`;
}

async function workerCode({ loaded }: ServiceContext): Promise<string> {
  if (loaded().config.edge.origin === undefined) {
    // The Worker would forward to whatever host a visitor names, on the private network too.
    const message = "set edge.origin to Envoy's address, which the edge forwards visitors to";
    throw new SurgegateError("bad_config", message);
  }
  const { "worker.js": code } = await renderWorker(loaded());
  invariant(code !== undefined, "a rendered Worker has a worker.js");
  return code;
}

async function startEdge(context: ServiceContext, publicAddress: string): Promise<Service> {
  const code = await workerCode(context);
  await using started = new AsyncDisposableStack();
  // Two processes on the same rooms would give out the same places.
  const storageFolder = resolve(context.dataDir, "do");
  await mkdir(storageFolder, { recursive: true });
  started.use(takeDataFolderAlone(storageFolder));

  const scratch = await mkdtemp(join(tmpdir(), "surgegate-edge-"));
  started.defer(() => rm(scratch, { recursive: true, force: true }));
  const configFile = join(scratch, "config.capnp");
  const sockets = { statsSocket: join(scratch, "stats"), tokensSocket: join(scratch, "tokens") };
  const variables = {
    ...context.secrets.present(WORKER_SECRETS),
    SURGEGATE_MAX_CONNECTIONS: String(connectionLimit()),
  };
  if (Object.keys(context.loaded().config.rooms).length > 0) {
    // The edge starts all the same, because payments and open paths need no secret.
    for (const name of ROOM_SECRETS.filter((secret) => !(secret in variables))) {
      context.log.error(`the rooms cannot work: set ${name}, and start the edge again`);
    }
  }
  const config = { ...sockets, publicAddress, storageFolder, variables: Object.keys(variables) };
  await writeFile(join(scratch, "worker.js"), code);
  await writeFile(configFile, workerdConfig(config));

  started.use(await serveTokens(sockets.tokensSocket, context));
  const options = { configFile, statsSocket: sockets.statsSocket, variables };
  const supervisor = started.use(await superviseWorkerd(options, context.log));
  exportMetrics(context.metrics, supervisor, () => readStats(sockets.statsSocket));

  const running = started.move();
  return {
    api: createApi(),
    checks: async () => ({ workerd: (await readStats(sockets.statsSocket)) !== undefined }),
    // A workerd that is only slow stays ready, since there is no other to take its visitors.
    isReady: () => supervisor.isRunning(),
    readAtStart: ["edge", "routes"],
    stop: () => running.disposeAsync(),
  };
}

/** The result's `url` is the public one. The log names that of the probes and metrics. */
export async function serveEdge(options: EdgeOptions): Promise<RunningService> {
  const publicAddress = await checkedAddress(options.address);
  const admin = await hostWithLiveConfig((context) => startEdge(context, publicAddress), {
    name: "edge",
    files: options.files,
    dataDir: join(options.dataDir, "edge"),
    address: options.adminAddress,
  });
  return { url: `http://${publicAddress}`, stop: () => admin.stop() };
}
