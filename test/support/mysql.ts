import { afterAll, beforeAll } from "vitest";
import { condaProgram } from "../../tools/programs/conda.ts";
import { startMysql } from "../../tools/stack/mysql.ts";
import { scratchFolder } from "./fixtures.ts";

/** A server for all the tests of a file. The result is filled in before the first of them. */
export function mysqlForTests() {
  const folder = scratchFolder();
  const mysql = {
    /** Starts it again after `stop`, with its data and on its port. */
    async start() {
      Object.assign(mysql, await startMysql({ dataDir: folder.path, port: mysql.port }));
    },
  };
  beforeAll(() => mysql.start());
  afterAll(async () => {
    await mysql.stop?.("SIGKILL");
    folder.remove();
  });
  return mysql;
}

/** One of MySQL's own client programs, with the arguments that lead it to this server. */
export async function mysqlClient(name: "mysql" | "mysqldump", { port }) {
  const program = await condaProgram("mysql-client=9.6.0", name);
  return [program, "--no-defaults", "--host=127.0.0.1", `--port=${port}`, "--user=root"];
}
