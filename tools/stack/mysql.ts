import { existsSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";
import { createConnection } from "mysql2/promise";
import { type Child, startChild } from "../programs/child.ts";
import { freePort } from "../programs/ports.ts";
import { condaProgram } from "../programs/conda.ts";
import { installedProgram } from "../programs/find.ts";

export interface MysqlOptions {
  dataDir: string;
  port?: number;
  /** More of mysqld's arguments. */
  args?: string[];
}

export interface RunningMysql extends Child {
  port: number;
  /** The database `surgegate`, as root, with no password. */
  url: string;
  /** Makes another database if it is new, and gives its URL. */
  database(name: string): Promise<string>;
}

/** A MySQL on loopback. Started again on the same folder, it keeps its data. */
export async function startMysql({ dataDir, ...options }: MysqlOptions): Promise<RunningMysql> {
  const file =
    installedProgram("SURGEGATE_MYSQL", ["mysqld"]) ??
    (await condaProgram("mysql-server=9.6.0", "mysqld"));
  const port = await freePort(options.port);
  const data = join(dataDir, "data");
  const common = ["--no-defaults", `--datadir=${data}`];
  if (process.getuid?.() === 0) common.push("--user=root");
  await mkdir(dataDir, { recursive: true });
  if (!existsSync(data)) await execa(file, [...common, "--initialize-insecure"]);

  const server = `mysql://root@127.0.0.1:${port}`;
  async function database(name: string): Promise<string> {
    const connection = await createConnection(server);
    await connection
      .query("create database if not exists ??", [name])
      .finally(() => connection.end());
    return `${server}/${name}`;
  }
  const listening = [
    "--bind-address=127.0.0.1",
    `--port=${port}`,
    `--socket=${join(dataDir, "s")}`,
  ];
  const child = await startChild({
    name: "MySQL",
    file,
    args: [
      ...common,
      ...listening,
      "--mysqlx=OFF",
      "--skip-log-bin",
      "--performance-schema=OFF",
      ...(options.args ?? []),
    ],
    isReady: () => database("surgegate").then(() => true),
  });
  return { ...child, port, url: `${server}/surgegate`, database };
}
