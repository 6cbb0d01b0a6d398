import { existsSync } from "node:fs";
import { chown, mkdir } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";
import { PostgresClient } from "../../service/stores/postgres.ts";
import { type Child, startChild } from "../programs/child.ts";
import { condaProgram } from "../programs/conda.ts";
import { freePort } from "../programs/ports.ts";

/** PostgreSQL refuses to run as root, so root runs it as the user "nobody". */
const ownUser = process.getuid?.() === 0 ? { uid: 65_534, gid: 65_534 } : undefined;
/** That user cannot read root's home folder, where the other programs are cached. */
const SYSTEM_CACHE = "/var/cache";

// The default collation ignores letter case and punctuation at first, as on most real servers.
const NEW_CLUSTER = [
  "--encoding=UTF8",
  "--locale=C",
  "--locale-provider=icu",
  "--icu-locale=en-US",
];

export interface PostgresOptions {
  /** Under root, it is given to the user "nobody", who must be able to enter the folders above it. */
  dataDir: string;
  port?: number;
  /** More of the server's settings. */
  settings?: Record<string, string>;
}

export interface RunningPostgres extends Child {
  port: number;
  /** The database `surgegate`, as the superuser, with no password. */
  url: string;
  /** Makes another database if it is new, and gives its URL. */
  database(name: string): Promise<string>;
}

/** One of PostgreSQL's own programs, such as `pg_dump`. */
export function postgresProgram(command: string): Promise<string> {
  return condaProgram("postgresql=18.6", command, ownUser && SYSTEM_CACHE);
}

/** Lets the server own a file or folder. It refuses a private key or data that anyone else owns. */
export async function giveToPostgres(path: string): Promise<void> {
  if (ownUser) await chown(path, ownUser.uid, ownUser.gid);
}

/** A PostgreSQL on loopback, with no Unix socket. Started again on the same folder, it keeps its data. */
export async function startPostgres(options: PostgresOptions): Promise<RunningPostgres> {
  const { dataDir } = options;
  const port = await freePort(options.port);
  const data = join(dataDir, "data");
  const runAs = { ...ownUser, cwd: dataDir };
  await mkdir(dataDir, { recursive: true });
  await giveToPostgres(dataDir);
  if (!existsSync(data)) {
    const access = ["--username=postgres", "--auth=trust"];
    const args = [`--pgdata=${data}`, "--no-sync", ...access, ...NEW_CLUSTER];
    await execa(await postgresProgram("initdb"), args, runAs);
  }

  async function database(name: string): Promise<string> {
    const admin = { host: "127.0.0.1", port, user: "postgres", database: "postgres", ssl: false };
    const client = new PostgresClient(admin);
    await client.connect();
    try {
      const { rowCount } = await client.query("select from pg_database where datname = $1", [name]);
      if (rowCount === 0) await client.query(`create database ${client.escapeIdentifier(name)}`);
    } finally {
      await client.end();
    }
    return `postgres://postgres@127.0.0.1:${port}/${name}`;
  }
  const settings = {
    listen_addresses: "127.0.0.1",
    port,
    unix_socket_directories: "",
    // The default leaves files in /dev/shm when the server is killed.
    dynamic_shared_memory_type: "mmap",
    ...options.settings,
  };
  const child = await startChild({
    name: "PostgreSQL",
    file: await postgresProgram("postgres"),
    args: ["-D", data, ...Object.entries(settings).map(([name, value]) => `--${name}=${value}`)],
    runAs,
    isReady: () => database("surgegate").then(() => true),
  });
  // After SIGTERM the server would wait for every client to leave.
  const stop: Child["stop"] = (signal = "SIGINT") => child.stop(signal);
  return { ...child, stop, port, url: await database("surgegate"), database };
}
