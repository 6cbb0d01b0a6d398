// A Redis master, two replicas and three Sentinels, on loopback.
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { Redis } from "ioredis";
import { SurgegateError } from "../../contracts/errors.ts";
import { type Child, type Program, startChild } from "../programs/child.ts";
import { freePort } from "../programs/ports.ts";
import { findRedis } from "../programs/redis.ts";
import { readUntil } from "../shared/wait.ts";
import { GroupNode } from "./group-node.ts";
import type { PartOptions } from "./part.ts";
import { startRedis } from "./redis.ts";

const NAME = "mymaster";
const HOST = "127.0.0.1";
const FORMING_LIMIT_MS = 120_000;

export interface SentinelOptions extends Pick<PartOptions, "onCrash"> {
  dataDir: string;
  /** Default: `findRedis()`. */
  program?: Program;
  /** More of redis-server's arguments, for the master and the replicas. */
  serverArgs?: string[];
  /** How long a master is silent before it is replaced. Default: 1000. */
  downAfterMs?: number;
  /** Puts something in front of a node, and gives the port that the others must then use. */
  inFrontOf?: (name: string, port: number) => Promise<number>;
}

export interface SentinelGroup {
  /** The config's `redis`. */
  config: { sentinels: string[]; name: string };
  /** The first server starts as the master. It also restarts as one, until a Sentinel demotes it. */
  servers: GroupNode[];
  sentinels: GroupNode[];
  /** The server that every running Sentinel names, or undefined while they differ. */
  master(): Promise<GroupNode | undefined>;
  stop(): Promise<void>;
}

/** Sends one command to a node, on a connection of its own. */
export async function sendCommand(
  node: GroupNode,
  command: string,
  ...args: string[]
): Promise<unknown> {
  const redis = new Redis({ host: HOST, port: node.port, retryStrategy: null });
  redis.on("error", () => {});
  return redis.call(command, ...args).finally(() => redis.disconnect());
}

async function allocateNode(
  name: string,
  { dataDir, inFrontOf }: SentinelOptions,
): Promise<{ name: string; dataDir: string; ownPort: number; port: number }> {
  const ownPort = await freePort();
  const port = (await inFrontOf?.(name, ownPort)) ?? ownPort;
  return { name, dataDir: join(dataDir, name), ownPort, port };
}

async function server(name: string, options: SentinelOptions, of?: GroupNode): Promise<GroupNode> {
  const where = await allocateNode(name, options);
  const args = [
    "--repl-diskless-sync-delay",
    "0",
    "--replica-announce-port",
    String(where.port),
    ...(of ? ["--replicaof", HOST, String(of.port)] : []),
    ...(options.serverArgs ?? []),
  ];
  const { dataDir, ownPort: port } = where;
  const launch = (): Promise<Child> =>
    startRedis({ dataDir, port, program: options.program, args });
  return new GroupNode(where, launch, options);
}

async function sentinel(name: string, options: SentinelOptions, of: GroupNode): Promise<GroupNode> {
  const where = await allocateNode(name, options);
  const program = options.program ?? (await findRedis());
  const file = join(where.dataDir, "sentinel.conf");
  const settings = [
    `bind ${HOST}`,
    `port ${where.ownPort}`,
    `dir ${JSON.stringify(where.dataDir)}`,
    `sentinel announce-port ${where.port}`,
    `sentinel monitor ${NAME} ${HOST} ${of.port} 2`,
    `sentinel down-after-milliseconds ${NAME} ${options.downAfterMs ?? 1000}`,
    `sentinel failover-timeout ${NAME} 5000`,
  ];
  await mkdir(where.dataDir, { recursive: true });
  await writeFile(file, `${settings.join("\n")}\n`);

  const args = [file, "--sentinel"];
  const launch = (): Promise<Child> =>
    startChild({ ...program, name: "Sentinel", args, isReady: { prints: "+monitor" } });
  return new GroupNode(where, launch, options);
}

async function waitForInfo(nodes: GroupNode[], section: string, text: string): Promise<void> {
  for (const node of nodes) {
    const showsText = async (): Promise<boolean> =>
      String(await sendCommand(node, "INFO", section)).includes(text);
    if (!(await readUntil(showsText, Boolean, { limitMs: FORMING_LIMIT_MS }))) {
      throw new SurgegateError("start_failed", `${node.name} never showed ${text}`);
    }
  }
}

export async function startSentinelGroup(options: SentinelOptions): Promise<SentinelGroup> {
  const first = await server("redis-1", options);
  const replicas = await Promise.all([2, 3].map((n) => server(`redis-${n}`, options, first)));
  const sentinels = await Promise.all(
    [1, 2, 3].map((n) => sentinel(`sentinel-${n}`, options, first)),
  );
  const servers = [first, ...replicas];

  async function master(): Promise<GroupNode | undefined> {
    const running = sentinels.filter((one) => one.isRunning);
    const asked = running.map((one) =>
      sendCommand(one, "SENTINEL", "GET-MASTER-ADDR-BY-NAME", NAME),
    );
    const addresses = (await Promise.all(asked)) as [host: string, port: string][];
    return servers.find(({ port }) => addresses.every(([, named]) => Number(named) === port));
  }
  async function stop(): Promise<void> {
    await Promise.all([...sentinels, ...servers].map((node) => node.kill()));
  }

  try {
    for (const node of servers) await node.start();
    // A Sentinel discovers replicas at its start and then only every 10 s, so they must be up first.
    await waitForInfo(replicas, "replication", "master_link_status:up");
    for (const node of sentinels) await node.start();
    await waitForInfo(sentinels, "sentinel", "slaves=2,sentinels=3");
  } catch (error) {
    await stop();
    throw error;
  }
  const config = { sentinels: sentinels.map(({ port }) => `${HOST}:${port}`), name: NAME };
  return { config, servers, sentinels, master, stop };
}
