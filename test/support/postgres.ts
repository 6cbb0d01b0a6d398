import { afterAll, beforeAll } from "vitest";
import { PostgresClient } from "../../service/stores/postgres.ts";
import { postgresProgram, startPostgres } from "../../tools/stack/postgres.ts";
import { scratchFolder } from "./fixtures.ts";

/** A server for all the tests of a file. The result is filled in before the first of them. */
export function postgresForTests() {
  const folder = scratchFolder();
  const postgres = {
    /** Starts it again after `stop`, with its data and on its port. */
    async start() {
      Object.assign(postgres, await startPostgres({ dataDir: folder.path, port: postgres.port }));
    },
  };
  beforeAll(() => postgres.start());
  afterAll(async () => {
    await postgres.stop?.("SIGQUIT");
    folder.remove();
  });
  return postgres;
}

/** Runs SQL on a connection of its own, and gives the rows of a single statement. */
export async function askPostgres(url, text) {
  const client = new PostgresClient({ connectionString: url });
  await client.connect();
  return (await client.query(text).finally(() => client.end())).rows;
}

/** One of PostgreSQL's own client programs, with the arguments that lead it to this server. */
export async function postgresClient(name: "psql" | "pg_dump", { port }) {
  return [await postgresProgram(name), "--host=127.0.0.1", `--port=${port}`, "--username=postgres"];
}
