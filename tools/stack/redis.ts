import { mkdir } from "node:fs/promises";
import { type Child, type Program, startChild } from "../programs/child.ts";
import { freePort } from "../programs/ports.ts";
import { findRedis } from "../programs/redis.ts";

export interface RedisOptions {
  dataDir: string;
  port?: number;
  /** Default: `findRedis()`. */
  program?: Program;
  /** More of redis-server's arguments. They override ours. */
  args?: string[];
  signal?: AbortSignal;
  onLine?: (line: string) => void;
}

export interface RunningRedis extends Child {
  url: string;
  port: number;
}

/** A Redis on loopback that keeps its data in `dataDir`. */
export async function startRedis(options: RedisOptions): Promise<RunningRedis> {
  const { dataDir, args = [], signal, onLine } = options;
  const program = options.program ?? (await findRedis());
  const port = await freePort(options.port);
  await mkdir(dataDir, { recursive: true });

  const settings = { bind: "127.0.0.1", port, dir: dataDir, save: "", appendonly: "yes" };
  const ours = Object.entries(settings).flatMap(([name, value]) => [`--${name}`, String(value)]);
  const child = await startChild({
    ...program,
    name: "Redis",
    args: [...ours, ...args],
    signal,
    onLine,
    isReady: { prints: "Ready to accept connections" },
  });
  return { ...child, port, url: `redis://127.0.0.1:${port}` };
}
