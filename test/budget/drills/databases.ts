// The database servers of the crash drill. `blockJournal` holds up every write to the journal.
import { createConnection } from "mysql2/promise";
import { PostgresClient } from "../../../service/stores/postgres.ts";
import { startMysql } from "../../../tools/stack/mysql.ts";
import { startPostgres } from "../../../tools/stack/postgres.ts";

export const MYSQL = {
  name: "MySQL",
  start: startMysql,
  urlAt: (port) => `mysql://root@127.0.0.1:${port}/surgegate`,
  async blockJournal(url) {
    const connection = await createConnection(url);
    connection.on("error", () => {});
    await connection.query("lock tables ledger_journal read");
    return {
      async isBlocking() {
        const [threads] = await connection.query("show processlist");
        return threads.some(({ Info }) => Info?.startsWith("insert into `ledger_journal`"));
      },
      release: () => connection.destroy(),
    };
  },
};

export const POSTGRES = {
  name: "PostgreSQL",
  start: startPostgres,
  urlAt: (port) => `postgres://postgres@127.0.0.1:${port}/surgegate`,
  async blockJournal(url) {
    const client = new PostgresClient({ connectionString: url });
    await client.connect();
    await client.query("begin; lock table ledger_journal in share mode");
    const writers = `select from pg_locks
      where relation = 'ledger_journal'::regclass and mode = 'RowExclusiveLock' and not granted`;
    return {
      isBlocking: async () => (await client.query(writers)).rowCount > 0,
      release: () => client.connection.stream.destroy(),
    };
  },
};
