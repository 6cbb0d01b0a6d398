// Wraps DuckDB's client, which no other file imports.
import { join } from "node:path";
import type * as Api from "@duckdb/node-api";
import { invariant } from "../contracts/errors.ts";

export type Cell = string | number | boolean | null | undefined;

/** Column names with their SQL types. */
export type Columns = Readonly<Record<string, string>>;

/** Quotes a value as an SQL literal, so that text from a file can never run as SQL. */
export function literal(value: Cell): string {
  if (value === null || value === undefined) return "NULL";
  if (typeof value !== "string") return String(value);
  return `'${value.replaceAll("'", "''").replaceAll("\0", "")}'`;
}

export function literals(values: readonly Cell[]): string {
  return values.map(literal).join(", ");
}

function toCell(api: typeof Api, value: Api.DuckDBValue | undefined): unknown {
  if (value instanceof api.DuckDBDateValue) return value.toString();
  if (typeof value !== "bigint") return value;
  invariant(Number.isSafeInteger(Number(value)), `${value} is too large to be exact`);
  return Number(value);
}

/** An in-memory database that spills into a scratch folder, and never reaches for the network. */
export class DuckDb {
  readonly #api: typeof Api;
  readonly #instance: Api.DuckDBInstance;
  readonly #connection: Api.DuckDBConnection;
  readonly #scratch: string;
  #filesNamed = 0;

  private constructor(
    api: typeof Api,
    instance: Api.DuckDBInstance,
    connection: Api.DuckDBConnection,
    scratch: string,
  ) {
    this.#api = api;
    this.#instance = instance;
    this.#connection = connection;
    this.#scratch = scratch;
  }

  static async open(scratch: string, memoryMb = 1000): Promise<DuckDb> {
    // DuckDB is loaded here because the ledger's image, which lacks it, imports this file for `backup`.
    const api = await import("@duckdb/node-api");
    const instance = await api.DuckDBInstance.create(":memory:", {
      autoinstall_known_extensions: "false",
      autoload_known_extensions: "false",
      memory_limit: `${memoryMb}MB`,
      // The planner estimates many files by the first, and so may hold a join's large side in
      // memory. With these off it always holds the right side, where our queries put the small
      // table.
      disabled_optimizers: "join_order,build_side_probe_side",
      // The files are local, so the operating system already caches them.
      enable_external_file_cache: "false",
      temp_directory: join(scratch, "spill"),
    });
    const duckdb = new DuckDb(api, instance, await instance.connect(), scratch);
    await duckdb.run("SET TimeZone = 'UTC'; SET Calendar = 'gregorian'");
    return duckdb;
  }

  /** Returns an unused path in the scratch folder. */
  scratchFile(name: string): string {
    return join(this.#scratch, `${++this.#filesNamed}-${name}`);
  }

  async run(sql: string): Promise<void> {
    await this.#connection.run(sql);
  }

  /** Yields pages of rows. Integers become numbers, and dates become `YYYY-MM-DD` strings. */
  async *stream<Row>(sql: string): AsyncGenerator<Row[]> {
    const result = await this.#connection.stream(sql);
    const names = result.columnNames();
    for await (const rows of result.yieldRows()) {
      const named = rows.map((row) =>
        names.map((name, index) => [name, toCell(this.#api, row[index])]),
      );
      yield named.map((entries) => Object.fromEntries(entries) as Row);
    }
  }

  async all<Row>(sql: string): Promise<Row[]> {
    return (await Array.fromAsync(this.stream<Row>(sql))).flat();
  }

  /** Returns the row of a query that always has exactly one. */
  async one<Row>(sql: string): Promise<Row> {
    const [row] = await this.all<Row>(sql);
    invariant(row !== undefined, "a query returned no row");
    return row;
  }

  /** Makes a table of these rows, in place of any with that name. */
  async load(table: string, columns: Columns, rows: readonly object[]): Promise<void> {
    const typed = Object.entries(columns).map(([name, type]) => `"${name}" ${type}`);
    await this.run(`CREATE OR REPLACE TABLE ${table} (${typed.join(", ")})`);
    await this.append(table, columns, rows);
  }

  async append(table: string, columns: Columns, rows: readonly object[]): Promise<void> {
    const appender = await this.#connection.createAppender(table);
    const names = Object.keys(columns);
    for (const row of rows as Record<string, Cell>[]) {
      for (const name of names) {
        const value = row[name];
        if (value === null || value === undefined) appender.appendNull();
        else appender.appendVarchar(String(value));
      }
      appender.endRow();
    }
    appender.closeSync();
  }

  /** Writes what a query gives, in any order, to a new Parquet file in the scratch folder. */
  async save(name: string, query: string): Promise<string> {
    const file = this.scratchFile(`${name}.parquet`);
    // Keeping rows in order would hold them in memory.
    await this.run("SET preserve_insertion_order = false");
    try {
      await this.run(
        `COPY (${query}) TO ${literal(file)} (FORMAT parquet, WRITE_BLOOM_FILTER false)`,
      );
    } finally {
      await this.run("RESET preserve_insertion_order");
    }
    return file;
  }

  /** Lets queries read Parquet files by a name. */
  async view(name: string, files: readonly string[]): Promise<void> {
    await this.run(`CREATE OR REPLACE VIEW ${name} AS FROM ${parquet(files)}`);
  }

  /** Registers an SQL function whose arguments are strings. It receives NULL as an empty string. */
  define(name: string, arity: number, compute: (...texts: string[]) => string): void {
    const { DuckDBScalarFunction, VARCHAR } = this.#api;
    const scalar = DuckDBScalarFunction.create({
      name,
      parameterTypes: Array.from({ length: arity }, () => VARCHAR),
      returnType: VARCHAR,
      specialHandling: true,
      mainFunction: (_, input, output) => {
        for (const [index, row] of input.getRows().entries()) {
          output.setItem(index, compute(...row.map((cell) => String(cell ?? ""))));
        }
        output.flush();
      },
    });
    this.#connection.registerScalarFunction(scalar);
  }

  /** Makes the query in progress throw. */
  interrupt(): void {
    this.#connection.interrupt();
  }

  [Symbol.dispose](): void {
    this.#connection.closeSync();
    this.#instance.closeSync();
  }
}

/** The SQL that reads these Parquet files in a FROM clause. */
export function parquet(files: readonly string[]): string {
  return `read_parquet([${literals(files)}], hive_partitioning = false)`;
}
