import { mkdir, writeFile } from "node:fs/promises";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { type Child, startChild } from "../programs/child.ts";
import { freePort } from "../programs/ports.ts";
import { findEnvoy } from "../programs/envoy.ts";

export interface EnvoyStart {
  /** Writes Envoy's config for these loopback ports. Give it the filter's absolute path. */
  render: (ports: { port: number; adminPort: number }) => string;
  /** The secrets, by the names of their environment variables. */
  secrets: Record<string, string>;
  dataDir: string;
  /** Default: a free one. */
  port?: number;
  /** Default: a free one. */
  adminPort?: number;
  /** Default: one for each core, from 2 to 4. */
  workers?: number;
  signal?: AbortSignal;
  onLine?: (line: string) => void;
}

export type RunningEnvoy = Child & { url: string; adminUrl: string };

export async function startEnvoy(options: EnvoyStart): Promise<RunningEnvoy> {
  const file = await findEnvoy();
  const port = await freePort(options.port);
  let adminPort = await freePort(options.adminPort);
  while (adminPort === port) adminPort = await freePort();
  const configFile = join(options.dataDir, "envoy.yaml");
  await mkdir(options.dataDir, { recursive: true });
  await writeFile(configFile, options.render({ port, adminPort }));

  const workers = options.workers ?? Math.min(4, Math.max(2, availableParallelism()));
  const adminUrl = `http://127.0.0.1:${adminPort}`;
  const child = await startChild({
    name: "Envoy",
    file,
    args: [
      ["--config-path", configFile],
      ["--concurrency", String(workers)],
      ["--log-level", "warn"],
      // Without this, a second Envoy on the machine tries to take over from the first one.
      "--disable-hot-restart",
    ].flat(),
    env: options.secrets,
    isReady: () => workersStarted(adminUrl),
    signal: options.signal,
    onLine: options.onLine,
  });
  return { ...child, url: `http://127.0.0.1:${port}`, adminUrl };
}

async function workersStarted(adminUrl: string): Promise<boolean> {
  const response = await fetch(`${adminUrl}/stats?filter=workers_started`, {
    signal: AbortSignal.timeout(2000),
  });
  return (await response.text()).includes("workers_started: 1");
}
