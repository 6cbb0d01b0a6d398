// Brings back from the lake what tonight's records have to do with: earlier records of the same
// payments, and what was done about them.
import { type Duck, literals } from "../duck.ts";
import { ROW_COLUMNS } from "../read/rows.ts";

/** What a run needs to know of the runs before it. */
const EARLIER_COLUMNS = {
  subject: "VARCHAR",
  id: "VARCHAR",
  refund: "BIGINT",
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
  /** By file number. */
  sources: Map<number, string>;
  /** Oldest first. */
  results: string[];
  /** What the last run left open. */
  open?: { ids: string; records: string; results: string };
}

export interface Recalled {
  records: string[];
  earlier: string[];
}

const NAMES = ["id", "serial", "bank_reference", "batch"];

const namesIn = (table: string): string =>
  NAMES.map((name) => `SELECT ${name} AS name FROM ${table} WHERE ${name} IS NOT NULL`).join(
    " UNION ",
  );

async function emptyFile(duck: Duck, columns: Record<string, string>): Promise<string> {
  await duck.load("nothing", columns, []);
  return duck.save("nothing", "FROM nothing");
}

async function viewPast(duck: Duck, { sources, open }: History, noRecords: string): Promise<void> {
  const columns = Object.keys(ROW_COLUMNS).join(", ");
  await duck.view("past_files", [noRecords, ...sources.values()]);
  await duck.view("past_open", [open?.records ?? noRecords]);
  await duck.run(`
    CREATE OR REPLACE VIEW past AS
    SELECT ${columns} FROM past_files
    UNION ALL
    SELECT ${columns} FROM past_open WHERE file_no NOT IN (${literals([-1, ...sources.keys()])})`);
}

/** Follows ids, serials and bank references until they lead to no more records. */
async function recallRecords(duck: Duck, seeds: string): Promise<string> {
  let [names, found] = [seeds, 0];
  for (;;) {
    await duck.view("names", [await duck.save("names", names)]);
    // A batch's name leads to its deposit, but not to its other payments.
    const places = ["id", "serial", "bank_reference"]
      .map((column) => `SELECT place FROM past WHERE ${column} IN (FROM names)`)
      .join(" UNION ");
    const file = await duck.save("recalled", `FROM past WHERE place IN (${places})`);
    await duck.view("recalled", [file]);
    const { count } = await duck.one<{ count: number }>("SELECT count(*) AS count FROM recalled");
    if (count === found) return file;
    [names, found] = [namesIn("recalled"), count];
  }
}

async function recallResults(duck: Duck, files: string[]): Promise<string> {
  const columns = Object.keys(EARLIER_COLUMNS).join(", ");
  await duck.run(`
    CREATE OR REPLACE VIEW past_results AS
    SELECT ${columns}, file_index AS age FROM read_parquet([${literals(files)}], hive_partitioning = false)`);
  return duck.save(
    "earlier",
    `SELECT ${columns} FROM past_results
     WHERE id IN (SELECT id FROM recalled UNION SELECT batch FROM records)
     QUALIFY row_number() OVER (PARTITION BY subject, id, refund ORDER BY age DESC) = 1`,
  );
}

/** `alsoIds` is a query of more ids to recall. Leaves the view `records`. */
export async function recall(
  duck: Duck,
  freshFiles: string[],
  history: History,
  alsoIds: string,
): Promise<Recalled> {
  const noRecords = await emptyFile(duck, ROW_COLUMNS);
  const fresh = [noRecords, ...freshFiles];
  await duck.view("records", fresh);
  if (history.open === undefined) {
    return { records: fresh, earlier: [await emptyFile(duck, EARLIER_COLUMNS)] };
  }

  await viewPast(duck, history, noRecords);
  await duck.view("left_open", [history.open.ids]);
  const seeds = `${namesIn("records")} UNION FROM left_open UNION ${alsoIds}
    UNION SELECT id FROM past_open`;
  const records = [...fresh, await recallRecords(duck, seeds)];
  await duck.view("records", records);
  return {
    records,
    earlier: [await recallResults(duck, [...history.results, history.open.results])],
  };
}
