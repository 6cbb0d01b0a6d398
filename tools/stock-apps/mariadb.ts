// The MariaDB that WordPress runs on, from unpacked Debian packages.
import { join } from "node:path";
import { execa } from "execa";
import { createConnection } from "mysql2/promise";
import { libraryEnvironment } from "../programs/apt.ts";
import { startChild } from "../programs/child.ts";
import { freePort } from "../programs/ports.ts";

export interface Mariadb {
  /** Host and port. The user `root` has no password. */
  address: string;
  query: (sql: string) => Promise<unknown>;
  stop: () => Promise<void>;
}

function commonArguments(unpacked: string, dataDir: string): string[] {
  const user = process.getuid?.() === 0 ? ["--user=root"] : [];
  const folders = [`--basedir=${join(unpacked, "usr")}`, `--datadir=${dataDir}`];
  // The usual log of 96 MB would make each copy of the data slow.
  return ["--no-defaults", ...folders, ...user, "--innodb-log-file-size=8M", "--skip-name-resolve"];
}

export async function createMariadbData(unpacked: string, dataDir: string): Promise<void> {
  await execa(
    join(unpacked, "usr/bin/mariadb-install-db"),
    [...commonArguments(unpacked, dataDir), "--auth-root-authentication-method=normal"],
    { env: await libraryEnvironment(unpacked) },
  );
}

export async function startMariadb(unpacked: string, dataDir: string): Promise<Mariadb> {
  const port = await freePort();
  const address = `127.0.0.1:${port}`;
  async function query(sql: string): Promise<unknown> {
    const connection = await createConnection(`mysql://root@${address}`);
    const [rows] = await connection.query(sql).finally(() => connection.end());
    return rows;
  }
  const listening = ["--bind-address=127.0.0.1", `--port=${port}`, "--socket=mariadb.sock"];
  const { stop } = await startChild({
    name: "MariaDB",
    file: join(unpacked, "usr/sbin/mariadbd"),
    args: [...commonArguments(unpacked, dataDir), ...listening],
    env: await libraryEnvironment(unpacked),
    isReady: () => query("select 1").then(() => true),
  });
  return { address, query, stop };
}
