// Reads the lines of a run's list of sales: one for each sale or refund that the run paid out.
import type {
  PayoutDetail,
  PayoutDetailQuery,
  PayoutLine,
} from "../../contracts/messages/payouts.ts";
import type { DeskDatabase } from "../desk/database.ts";
import { type DuckDb, literal } from "../duckdb.ts";
import { unguardedSql } from "../report/csv.ts";
import { readPayoutTable } from "../restore/lost-payouts.ts";
import { correctTable } from "../run/corrected-currencies.ts";

export interface SalesFile {
  db: DeskDatabase;
  duckdb: DuckDb;
  run: number;
  path: string;
}

const hasIdWith = (text: string): string =>
  `contains(lower(id), lower(${literal(text.normalize("NFKC"))}))`;

/** Makes the table `lines` of those that meet an SQL condition on `id` and `merchant`. */
async function loadLines({ db, duckdb, path }: SalesFile, condition: string): Promise<void> {
  const columns = [`${unguardedSql("transactionSn")} AS id`, "day"];
  await readPayoutTable(duckdb, "lines", path, columns, condition);
  await correctTable(duckdb, db, "lines");
}

/** Reads from the table `lines`, with the SQL clauses that follow FROM. */
async function selectLines({ db, duckdb, run }: SalesFile, clauses: string): Promise<PayoutLine[]> {
  const lines = await duckdb.all<Omit<PayoutLine, "run" | "caseIds">>(
    `SELECT id AS transactionSn, merchant AS merchantId, day, currency, amount FROM lines ${clauses}`,
  );
  const cases = await db
    .selectFrom("cases")
    .select(["id", "subject"])
    .where("kind", "=", "payment")
    .where(
      "subject",
      "in",
      lines.map((line) => line.transactionSn),
    )
    .orderBy("id")
    .execute();
  const casesById = Map.groupBy(cases, ({ subject }) => subject);
  return lines.map((line) => {
    const caseIds = (casesById.get(line.transactionSn) ?? []).map(({ id }) => id);
    return { run, ...line, caseIds };
  });
}

type Breakdown = NonNullable<PayoutDetail["breakdown"]>;

export async function breakdownOf(file: SalesFile, query: PayoutDetailQuery): Promise<Breakdown> {
  const { merchant, currency, search = "", offset, limit } = query;
  await loadLines(file, `merchant = ${literal(merchant)}`);
  const inCurrency = `currency = ${literal(currency)}`;
  const tally = (condition: string): Promise<Breakdown["sales"]> =>
    file.duckdb.one(`SELECT count(*) AS count, coalesce(sum(amount), 0) AS sum
      FROM lines WHERE ${inCurrency} AND ${condition}`);
  const page = `ORDER BY day, id, amount DESC LIMIT ${limit} OFFSET ${offset}`;
  return {
    sales: await tally("amount > 0"),
    refunds: await tally("amount < 0"),
    total: (await tally(hasIdWith(search))).count,
    lines: await selectLines(file, `WHERE ${inCurrency} AND ${hasIdWith(search)} ${page}`),
  };
}

/** The shortest ids come first, so that a whole id is never crowded out by ids that contain it. */
export async function searchLines(
  file: SalesFile,
  search: string,
  limit: number,
): Promise<PayoutLine[]> {
  await loadLines(file, hasIdWith(search));
  return selectLines(file, `ORDER BY length(id), id, amount DESC LIMIT ${limit}`);
}
