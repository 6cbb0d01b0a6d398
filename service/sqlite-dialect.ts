// Kysely on Node's own SQLite, for a file that several processes write.
import { DatabaseSync, type SQLInputValue, type StatementSync } from "node:sqlite";
import { setTimeout as sleep } from "node:timers/promises";
import {
  CompiledQuery,
  type DatabaseConnection,
  type Dialect,
  type Driver,
  type QueryResult,
  SqliteAdapter,
  SqliteIntrospector,
  SqliteQueryCompiler,
} from "kysely";

const SQLITE_BUSY = 5;
const BUSY_RETRY_MS = 2;
const BUSY_LIMIT_MS = 30_000;
const STATEMENTS_KEPT = 200;

// FULL, because the budget's safety rests on SQL keeping its commits.
const SETTINGS = ["journal_mode = wal", "synchronous = full", "cache_size = -65536"];

interface Prepared {
  statement: StatementSync;
  givesRows: boolean;
}

class Connection implements DatabaseConnection {
  readonly database: DatabaseSync;
  readonly #statements = new Map<string, Prepared>();

  constructor(file: string) {
    this.database = new DatabaseSync(file);
  }

  // SQLite's own busy timeout would block the event loop, and with it a lock's holder in this process.
  async executeQuery<Row>(query: CompiledQuery): Promise<QueryResult<Row>> {
    for (let waitedMs = 0; ; waitedMs += BUSY_RETRY_MS) {
      try {
        return this.#execute(query);
      } catch (error) {
        const isBusy = ((error as { errcode?: number }).errcode ?? 0) % 256 === SQLITE_BUSY;
        if (!isBusy || waitedMs >= BUSY_LIMIT_MS) throw error;
        await sleep(BUSY_RETRY_MS);
      }
    }
  }

  async *streamQuery<Row>({
    sql,
    parameters,
  }: CompiledQuery): AsyncIterableIterator<QueryResult<Row>> {
    const rows = this.database.prepare(sql).iterate(...(parameters as SQLInputValue[]));
    for (const row of rows) yield { rows: [row as Row] };
  }

  #prepare(sql: string): Prepared {
    if (this.#statements.size > STATEMENTS_KEPT) this.#statements.clear();
    const statement = this.database.prepare(sql);
    const prepared = { statement, givesRows: statement.columns().length > 0 };
    this.#statements.set(sql, prepared);
    return prepared;
  }

  #execute<Row>({ sql, parameters }: CompiledQuery): QueryResult<Row> {
    const { statement, givesRows } = this.#statements.get(sql) ?? this.#prepare(sql);
    const values = parameters as SQLInputValue[];
    if (givesRows) return { rows: statement.all(...values) as Row[] };
    const { changes, lastInsertRowid } = statement.run(...values);
    return { rows: [], numAffectedRows: BigInt(changes), insertId: BigInt(lastInsertRowid) };
  }
}

function createDriver(file: string): Driver {
  const connection = new Connection(file);
  const run = async (sql: string): Promise<void> => {
    await connection.executeQuery(CompiledQuery.raw(sql));
  };
  return {
    init: async () => {
      for (const setting of SETTINGS) await run(`pragma ${setting}`);
    },
    acquireConnection: () => Promise.resolve(connection),
    releaseConnection: () => Promise.resolve(),
    // A writer takes the lock at once: one that began as a reader could not wait for it.
    beginTransaction: (_, { accessMode }) =>
      run(accessMode === "read only" ? "begin" : "begin immediate"),
    commitTransaction: () => run("commit"),
    rollbackTransaction: async () => {
      if (connection.database.isTransaction) await run("rollback");
    },
    destroy: async () => connection.database.close(),
  };
}

// Migrating in a transaction keeps two processes from doing it at once.
class Adapter extends SqliteAdapter {
  override get supportsTransactionalDdl(): boolean {
    return true;
  }
}

export function sqliteDialect(file: string): Dialect {
  return {
    createDriver: () => createDriver(file),
    createAdapter: () => new Adapter(),
    createQueryCompiler: () => new SqliteQueryCompiler(),
    createIntrospector: (db) => new SqliteIntrospector(db),
  };
}
