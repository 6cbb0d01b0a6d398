import { once } from "node:events";
import { mkdtempDisposable } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseDocument } from "yaml";
import { renderEnvoy } from "../../../../render/envoy/bootstrap.ts";
import { configSchema } from "../../../../contracts/config/config.ts";
import { invariant } from "../../../../contracts/errors.ts";
import { cpuSeconds } from "../../../programs/usage.ts";
import { type RunningEnvoy, startEnvoy } from "../../../stack/envoy.ts";
import { packageFile } from "../../../../service/package-file.ts";
import { wrk } from "../../harness/wrk.ts";
import { KEY } from "./passes.ts";
import { RATE } from "./baselines.ts";

const MANAGER = [
  "static_resources",
  "listeners",
  0,
  "filter_chains",
  0,
  "filters",
  0,
  "typed_config",
];
const LIMITS = { requestsPerSecond: RATE, perPass: { perSecond: 20, burst: 100 } };
const SHARE = JSON.stringify({
  ...LIMITS,
  unitsPerSecond: null,
  validForMs: 5000,
  fallbackRequestsPerSecond: RATE,
  mode: "enforce",
});

export interface FilterSetup extends AsyncDisposable {
  folder: string;
  /** How many requests for /sale/hold are open at the backend. It never answers them. */
  held(): number;
  /** One worker with our filter and logger, or `filters` in their place, or the config as rendered. */
  startEnvoy(filters?: object[] | "as rendered"): Promise<RunningEnvoy>;
}

function withFilters(yaml: string, filters: object[] | undefined): string {
  const document = parseDocument(yaml);
  // No baseline restores the visitor's host, so the forwarding filter is measured apart.
  document.deleteIn([...MANAGER, "http_filters", 1]);
  if (filters === undefined) return document.toString();
  const router = document.getIn([...MANAGER, "http_filters", 1]);
  document.setIn([...MANAGER, "http_filters"], [...filters, router]);
  document.deleteIn([...MANAGER, "access_log"]);
  return document.toString();
}

/** A backend that answers at once and also stands in for the admitter, and Envoys in front of it. */
export async function setUpFilterBench(): Promise<FilterSetup> {
  const stack = new AsyncDisposableStack();
  const folder = stack.use(await mkdtempDisposable(join(tmpdir(), "surgegate-"))).path;
  let held = 0;
  const backend = createServer((request, response) => {
    if (request.url !== "/sale/hold")
      return void response.end(request.method === "POST" ? SHARE : "ok");
    held++;
    response.on("close", () => held--);
  });
  await once(stack.use(backend).listen({ host: "127.0.0.1", port: 0, backlog: 4096 }), "listening");
  const url = `http://127.0.0.1:${(backend.address() as AddressInfo).port}`;
  const config = configSchema.parse({
    backend: url,
    admitter: { url },
    routes: [
      { path: "/pay/*", class: "core" },
      { path: "/sale/checkout", class: "checkout", room: "sale" },
      { path: "/sale/*", class: "browse", room: "sale" },
    ],
    rooms: { sale: {} },
    limits: LIMITS,
  });
  const loaded = { config, directory: folder, version: "bench" };
  const secrets = {
    SURGEGATE_PASS_KEYS: `${KEY.id}:${KEY.secret}`,
    SURGEGATE_CONTROL_KEY: KEY.secret,
  };

  async function start(filters?: object[] | "as rendered"): Promise<RunningEnvoy> {
    const render = (ports: object): string => {
      const yaml = renderEnvoy(loaded, { ...ports, wasmPath: packageFile("dist/filter.wasm") });
      return filters === "as rendered" ? yaml : withFilters(yaml, filters);
    };
    const envoy = await startEnvoy({ render, secrets, dataDir: folder, workers: 1 });
    stack.defer(() => envoy.stop("SIGKILL"));
    return envoy;
  }
  return {
    folder,
    held: () => held,
    startEnvoy: start,
    [Symbol.asyncDispose]: () => stack.disposeAsync(),
  };
}

/** Drives an Envoy for a second. Its own CPU time is the measure, so other load matters little. */
export async function requestsPerCpuSecond(
  envoy: RunningEnvoy,
  script: string,
  path = "/sale/item/42",
): Promise<number> {
  const before = cpuSeconds(envoy.pid);
  const { requests, failures } = await wrk({
    url: envoy.url + path,
    connections: 32,
    seconds: 1,
    script,
  });
  invariant(failures === 0, `${failures} of ${requests} requests failed`);
  return requests / (cpuSeconds(envoy.pid) - before);
}
