// The desk's SQLite file: runs, files read, cases, their trail, payouts and ledger actions.
// A run takes effect by one transaction here, and by nothing else.
import { randomUUID } from "node:crypto";
import { DatabaseSync, type SQLInputValue, type StatementSync } from "node:sqlite";
import { SurgegateError } from "../../contracts/errors.ts";

const FORMAT = 1;

const SCHEMA = `
  CREATE TABLE desk (id TEXT NOT NULL, last_error TEXT) STRICT;

  CREATE TABLE runs (
    id INTEGER PRIMARY KEY, day TEXT NOT NULL, folder TEXT NOT NULL, summary TEXT NOT NULL,
    day_had_ended INTEGER NOT NULL, is_finished INTEGER NOT NULL DEFAULT 0
  ) STRICT;

  CREATE TABLE files (
    no INTEGER PRIMARY KEY, run INTEGER NOT NULL, source TEXT NOT NULL, name TEXT NOT NULL,
    digest TEXT NOT NULL, first_day TEXT, last_day TEXT, coverage TEXT NOT NULL,
    statements TEXT NOT NULL, UNIQUE (source, digest)
  ) STRICT;

  CREATE TABLE stamps (source TEXT, name TEXT, stamp TEXT NOT NULL, PRIMARY KEY (source, name)) STRICT;

  CREATE TABLE cases (
    id INTEGER PRIMARY KEY, kind TEXT NOT NULL, subject TEXT NOT NULL, part TEXT NOT NULL,
    class TEXT NOT NULL, mark TEXT NOT NULL, status TEXT NOT NULL, summary TEXT NOT NULL,
    day TEXT NOT NULL, merchant TEXT, amount INTEGER, currency TEXT NOT NULL,
    evidence TEXT NOT NULL, decisions TEXT NOT NULL,
    opened_at TEXT NOT NULL, opened_in INTEGER NOT NULL, seen_in INTEGER NOT NULL,
    decision TEXT, decided_amount INTEGER, is_pending INTEGER NOT NULL DEFAULT 0
  ) STRICT;
  CREATE INDEX cases_by_subject ON cases (subject);
  CREATE INDEX cases_by_status ON cases (status, id);

  CREATE TABLE trail (
    seq INTEGER PRIMARY KEY, case_id INTEGER NOT NULL, at TEXT NOT NULL, actor TEXT NOT NULL,
    action TEXT NOT NULL, decision TEXT, amount INTEGER, reason TEXT NOT NULL
  ) STRICT;
  CREATE INDEX trail_by_case ON trail (case_id);
  CREATE TRIGGER trail_is_not_changed BEFORE UPDATE ON trail
    BEGIN SELECT RAISE(ABORT, 'the trail is append-only'); END;
  CREATE TRIGGER trail_is_not_cut BEFORE DELETE ON trail
    BEGIN SELECT RAISE(ABORT, 'the trail is append-only'); END;

  CREATE TABLE payouts (
    run INTEGER NOT NULL, merchant TEXT NOT NULL, currency TEXT NOT NULL, payments INTEGER NOT NULL,
    sales INTEGER NOT NULL, fee INTEGER NOT NULL, brought INTEGER NOT NULL, amount INTEGER NOT NULL,
    carried INTEGER NOT NULL, PRIMARY KEY (merchant, currency, run)
  ) STRICT;

  CREATE TABLE actions (
    id INTEGER PRIMARY KEY, run INTEGER NOT NULL, action TEXT NOT NULL, outcome TEXT
  ) STRICT;
  CREATE INDEX actions_by_run ON actions (run);`;

type Value = SQLInputValue | undefined;

export class DeskDatabase {
  readonly #sqlite: DatabaseSync;
  readonly #statements = new Map<string, StatementSync>();

  constructor(file: string) {
    this.#sqlite = new DatabaseSync(file, { timeout: 10_000 });
    this.#sqlite.exec("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL");
    if (this.#format() === 0) this.#create();
    if (this.#format() === FORMAT) return;
    this.#sqlite.close();
    throw new SurgegateError("newer_format", `${file} was written by a newer Surgegate; upgrade`);
  }

  #format(): number | undefined {
    return this.get<{ user_version: number }>("PRAGMA user_version")?.user_version;
  }

  #create(): void {
    this.#sqlite.exec("BEGIN IMMEDIATE");
    // Another process may have been quicker.
    if (this.#format() === 0) {
      this.#sqlite.exec(`${SCHEMA} PRAGMA user_version = ${FORMAT}`);
      this.run("INSERT INTO desk (id) VALUES (?)", randomUUID());
    }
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
