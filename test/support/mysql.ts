import { condaProgram } from "../../lab/programs/conda.ts";

/** One of MySQL's own client programs, with the arguments that lead it to this server. */
export async function mysqlClient(name: "mysql" | "mysqldump", { port }) {
  const program = await condaProgram("mysql-client=9.6.0", name);
  return [program, "--no-defaults", "--host=127.0.0.1", `--port=${port}`, "--user=root"];
}
