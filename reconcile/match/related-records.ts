// Finds in the lake the earlier records of the payments that this run must classify, and the
// results that earlier runs gave them.
import { type DuckDb, literals } from "../duckdb.ts";
import { ROW_COLUMNS } from "../read/rows.ts";

/** The columns that a run reads from the results of earlier runs. */
const EARLIER_COLUMNS = {
  subject: "VARCHAR",
  id: "VARCHAR",
  refund: "BIGINT",
  refund_no: "INTEGER",
  day: "DATE",
  merchant: "VARCHAR",
  user_id: "VARCHAR",
  currency: "VARCHAR",
  method: "VARCHAR",
  batch: "VARCHAR",
  amount: "BIGINT",
  merchant_amount: "BIGINT",
  bank_amount: "BIGINT",
  net: "BIGINT",
  class: "VARCHAR",
  reversed: "BOOLEAN",
  paid: "BIGINT",
  has_look_alike: "BOOLEAN",
};

/** Local copies of the lake's files. */
export interface History {
  /** The records of each source file, by file number. */
  sources: Map<number, string>;
  /** The results of earlier runs, oldest first. */
  results: string[];
  /** The ids that the last run left open, with their records and results. */
  open?: { ids: string; records: string; results: string };
}

export interface RelatedRecords {
  records: string[];
  earlier: string[];
}

const NAMES = ["id", "serial", "bank_reference", "refund_id", "batch"];

/** A batch's name finds its deposit by the deposit's id, but not the batch's other payments. */
const SEARCHED_COLUMNS = ["id", "serial", "bank_reference", "refund_id", "booking", "message"];

/** A lump is never loaded without its details, because it would then count a second time. */
const namesIn = (table: string): string =>
  [
    ...NAMES.map((name) => `SELECT ${name} AS name FROM ${table} WHERE ${name} IS NOT NULL`),
    `SELECT unnest([booking, message]) FROM ${table} WHERE is_lump`,
  ].join(" UNION ");

/** New details find the lump that an earlier run read. */
const NEW_BOOKINGS = "SELECT booking FROM records WHERE booking IS NOT NULL";

async function emptyFile(duckdb: DuckDb, columns: Record<string, string>): Promise<string> {
  await duckdb.load("nothing", columns, []);
  return duckdb.save("nothing", "FROM nothing");
}

async function viewPast(
  duckdb: DuckDb,
  { sources, open }: History,
  noRecords: string,
): Promise<void> {
  const columns = Object.keys(ROW_COLUMNS).join(", ");
  // The files of earlier releases lack some of today's columns, which are then NULL.
  const view = (name: string, files: Iterable<string>): Promise<void> =>
    duckdb.run(`CREATE OR REPLACE VIEW ${name} AS FROM read_parquet(
      [${literals([noRecords, ...files])}], hive_partitioning = false, union_by_name = true)`);
  await view("past_files", sources.values());
  await view("past_open", open === undefined ? [] : [open.records]);
  await duckdb.run(`
    CREATE OR REPLACE VIEW past AS
    SELECT ${columns} FROM past_files
    UNION ALL
    SELECT ${columns} FROM past_open WHERE file_no NOT IN (${literals([-1, ...sources.keys()])})`);
}

/** Follows ids, serials and bank references until they lead to no more records. */
async function findRelatedRecords(duckdb: DuckDb, seeds: string): Promise<string> {
  let names = seeds;
  let found = 0;
  for (;;) {
    await duckdb.view("names", [await duckdb.save("names", names)]);
    // `place` is a record's unique id.
    const places = SEARCHED_COLUMNS.map(
      (column) => `SELECT place FROM past WHERE ${column} IN (FROM names)`,
    ).join(" UNION ");
    const file = await duckdb.save("related", `FROM past WHERE place IN (${places})`);
    await duckdb.view("related", [file]);
    const { count } = await duckdb.one<{ count: number }>("SELECT count(*) AS count FROM related");
    if (count === found) return file;
    names = `${namesIn("related")} UNION ${NEW_BOOKINGS}`;
    found = count;
  }
}

async function findEarlierResults(duckdb: DuckDb, files: string[]): Promise<string> {
  const columns = Object.keys(EARLIER_COLUMNS).join(", ");
  // The results of release 0.1.0 lack `refund_no`.
  const withAllColumns = [await emptyFile(duckdb, EARLIER_COLUMNS), ...files];
  await duckdb.run(`
    CREATE OR REPLACE VIEW past_results AS
    SELECT * REPLACE (coalesce(refund_no, 1) AS refund_no), file_index AS age FROM read_parquet(
      [${literals(withAllColumns)}], hive_partitioning = false, union_by_name = true)`);
  return duckdb.save(
    "earlier",
    `SELECT ${columns} FROM past_results
     WHERE id IN (SELECT id FROM related UNION SELECT batch FROM records)
     QUALIFY row_number() OVER (PARTITION BY subject, id, refund, refund_no ORDER BY age DESC) = 1`,
  );
}

/**
 * Creates the view `records`, of the new records and the earlier ones that are related to them.
 * `alsoIds` is a query of further ids whose records are wanted.
 */
export async function loadRelatedRecords(
  duckdb: DuckDb,
  freshFiles: string[],
  history: History,
  alsoIds: string,
): Promise<RelatedRecords> {
  const noRecords = await emptyFile(duckdb, ROW_COLUMNS);
  const fresh = [noRecords, ...freshFiles];
  await duckdb.view("records", fresh);
  if (history.open === undefined) {
    return { records: fresh, earlier: [await emptyFile(duckdb, EARLIER_COLUMNS)] };
  }

  await viewPast(duckdb, history, noRecords);
  await duckdb.view("left_open", [history.open.ids]);
  const seeds = `${namesIn("records")} UNION ${NEW_BOOKINGS} UNION FROM left_open UNION ${alsoIds}
    UNION SELECT id FROM past_open`;
  const records = [...fresh, await findRelatedRecords(duckdb, seeds)];
  await duckdb.view("records", records);
  return {
    records,
    earlier: [await findEarlierResults(duckdb, [...history.results, history.open.results])],
  };
}
