// Miniflare stands in for Cloudflare in tests and benchmarks, which set `CF-Connecting-IP` and
// `request.cf` themselves. What users run is edge-server/.
import { resolve } from "node:path";
import { Miniflare, type MiniflareOptions } from "miniflare";
import { invariant, messageOf, SurgegateError } from "../../contracts/errors.ts";
import { connectionLimit } from "../../edge-server/index.ts";
import { COMPATIBILITY_DATE, OBJECT_CLASSES } from "../../edge-worker/index.ts";
import { freePort } from "../programs/ports.ts";

export interface EdgeOptions {
  /** The files that `renderWorker` returns. */
  files: Record<string, string>;
  /** Values by their `SURGEGATE_` name. */
  secrets: Record<string, string | undefined>;
  dataDir: string;
  port?: number;
}

export interface Edge {
  url: string;
  /** Miniflare's own, slower listener. It takes the scheme from a proxy's `X-Forwarded-Proto`. */
  urlForProxy: string;
  stop(): Promise<void>;
}

const HOST = "127.0.0.1";
const WORKER_NAME = "surgegate";
const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

function miniflareOptions(
  { files, secrets, dataDir }: EdgeOptions,
  port: number,
): MiniflareOptions {
  const contents = files["worker.js"];
  invariant(contents !== undefined, "a rendered Worker has a worker.js");
  const values = { SURGEGATE_MAX_CONNECTIONS: String(connectionLimit()), ...secrets };
  const texts = Object.entries(values).flatMap(([name, value]) =>
    value === undefined ? [] : [[name, { type: "text", value }] as const],
  );
  const objects = Object.entries(OBJECT_CLASSES).map(
    ([name, exportName]) =>
      [name, { type: "durable-object", worker: WORKER_NAME, exportName }] as const,
  );
  const exported = Object.values(OBJECT_CLASSES).map(
    (name) => [name, { type: "durable-object", storage: "sqlite" }] as const,
  );
  return {
    host: HOST,
    port: 0,
    cf: false,
    telemetry: { enabled: false },
    resourcePersistencePath: resolve(dataDir),
    // The Worker logs to standard error, because the caller may print JSON on standard output.
    handleStructuredLogs: ({ message }) => void process.stderr.write(`${message}\n`),
    workers: [
      {
        config: {
          name: WORKER_NAME,
          compatibilityDate: COMPATIBILITY_DATE,
          manifest: {
            mainModule: "worker.js",
            modules: { "worker.js": { type: "esm", contents } },
          },
          env: Object.fromEntries([...texts, ...objects]),
          exports: Object.fromEntries(exported),
        },
        // The direct socket skips Miniflare's entry worker, which costs two thirds of the speed.
        // It is "unsafe" in that clients can set request.cf, which the Worker believes only on Cloudflare.
        dev: { unsafeDirectSockets: [{ host: HOST, port }], stripCfConnectingIp: false },
      },
    ],
  };
}

/** Miniflare would exit the process on a signal, before the caller has stopped anything else. */
function withoutSignalHandlers(create: () => Miniflare): Miniflare {
  const ours = new Set(STOP_SIGNALS.flatMap((signal) => process.listeners(signal)));
  const miniflare = create();
  for (const signal of STOP_SIGNALS) {
    const added = process.listeners(signal).filter((listener) => !ours.has(listener));
    for (const listener of added) process.off(signal, listener);
  }
  return miniflare;
}

/** Runs a rendered Worker in workerd, on loopback. The caller must stop it on a signal. */
export async function startEdge(options: EdgeOptions): Promise<Edge> {
  // A fixed port stays the same when Miniflare restarts a crashed workerd.
  const port = await freePort(options.port);
  const miniflare = withoutSignalHandlers(() => new Miniflare(miniflareOptions(options, port)));
  try {
    await miniflare.ready;
  } catch (cause) {
    await miniflare.dispose().catch(() => undefined);
    const message = `the Worker did not start: ${messageOf(cause)}`;
    throw new SurgegateError("start_failed", message, { cause });
  }
  let stopped: Promise<void> | undefined;
  return {
    url: `http://${HOST}:${port}`,
    urlForProxy: (await miniflare.ready).origin,
    stop: () => (stopped ??= miniflare.dispose()),
  };
}
