// The desk's SQLite file: runs, files read, cases, their trail, payouts and ledger actions.
// A run takes effect by one transaction here, and by nothing else.
import { randomUUID } from "node:crypto";
import { DatabaseSync, type SQLInputValue, type StatementSync } from "node:sqlite";
import { SurgegateError } from "../../contracts/errors.ts";
import { refuseStaleWal } from "../../service/copied-database.ts";
import { MIGRATIONS } from "./migrations.ts";

type Value = SQLInputValue | undefined;

export class DeskDatabase {
  readonly #sqlite: DatabaseSync;
  readonly #statements = new Map<string, StatementSync>();

  constructor(file: string) {
    refuseStaleWal(file);
    this.#sqlite = new DatabaseSync(file, { timeout: 10_000 });
    this.#sqlite.exec("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL");
    if (this.#format() < MIGRATIONS.length) this.#migrate();
    if (this.#format() === MIGRATIONS.length) return;
    this.#sqlite.close();
    throw new SurgegateError("newer_format", `${file} was written by a newer Surgegate; upgrade`);
  }

  #format(): number {
    return this.get<{ user_version: number }>("PRAGMA user_version")?.user_version ?? 0;
  }

  #migrate(): void {
    this.#sqlite.exec("BEGIN IMMEDIATE");
    // The format is read again under the lock, because another process may have migrated first.
    const found = this.#format();
    for (let format = found; format < MIGRATIONS.length; format++) {
      this.#sqlite.exec(`${MIGRATIONS[format]} PRAGMA user_version = ${format + 1}`);
    }
    if (found === 0) this.run("INSERT INTO desk (id) VALUES (?)", randomUUID());
    this.#sqlite.exec("COMMIT");
  }

  #prepared(sql: string): StatementSync {
    const statement = this.#statements.get(sql) ?? this.#sqlite.prepare(sql);
    this.#statements.set(sql, statement);
    return statement;
  }

  all<Row>(sql: string, ...values: Value[]): Row[] {
    return this.#prepared(sql).all(...values.map((value) => value ?? null)) as Row[];
  }

  get<Row>(sql: string, ...values: Value[]): Row | undefined {
    return this.all<Row>(sql, ...values)[0];
  }

  /** Gives the id of the row that it inserted. */
  run(sql: string, ...values: Value[]): number {
    return Number(this.#prepared(sql).run(...values.map((value) => value ?? null)).lastInsertRowid);
  }

  insert(table: string, row: Record<string, Value>): number {
    const names = Object.keys(row);
    const sql = `INSERT INTO ${table} (${names.join(", ")}) VALUES (${names.map(() => "?").join(", ")})`;
    return this.run(sql, ...Object.values(row));
  }

  /** Only the holder of the run lock writes, so `work` may take its time. */
  async transaction<Result>(work: () => Result | Promise<Result>): Promise<Result> {
    this.#sqlite.exec("BEGIN IMMEDIATE");
    try {
      const result = await work();
      this.#sqlite.exec("COMMIT");
      return result;
    } finally {
      if (this.#sqlite.isTransaction) this.#sqlite.exec("ROLLBACK");
    }
  }

  copyTo(file: string): void {
    this.run("VACUUM INTO ?", file);
  }

  [Symbol.dispose](): void {
    this.#sqlite.close();
  }
}
