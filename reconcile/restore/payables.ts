// Subtracts from a run's payouts what was already paid by runs that a restore lost. The restored
// desk sees those sales as new, so each line of a lost payout file cancels that much of its sale,
// once.
import { sql } from "kysely";
import { showMoney } from "../../contracts/money.ts";
import type { CaseUpdates } from "../desk/case-updates.ts";
import type { DeskDatabase } from "../desk/database.ts";
import { type DuckDb, literal } from "../duckdb.ts";
import type { RunContext } from "../run/context.ts";
import { withheldThrough } from "./withheld.ts";
import type { Withheld } from "../desk/tables.ts";

const LINE_COLUMNS = {
  line: "BIGINT",
  id: "VARCHAR",
  currency: "VARCHAR",
  day: "DATE",
  amount: "BIGINT",
};
const LINES_PER_PAGE = 50_000;

async function loadLostLines(duckdb: DuckDb, db: DeskDatabase): Promise<void> {
  await duckdb.load("lost_lines", LINE_COLUMNS, []);
  const lines = db
    .selectFrom("lost_payout_lines")
    .select(["rowid as line", "id", "currency", "day", "amount"])
    .orderBy("rowid")
    .limit(LINES_PER_PAGE);
  for (let after: number | undefined = 0; after !== undefined;) {
    const page: { line: number }[] = await lines.where("rowid", ">", after).execute();
    await duckdb.append("lost_lines", LINE_COLUMNS, page);
    after = page.at(-1)?.line;
  }
}

/** Creates the views `payables` and `withheld`, and returns each merchant's withheld total. */
export async function definePayables({ duckdb, db, id, config }: RunContext): Promise<Withheld[]> {
  await loadLostLines(duckdb, db);
  const through = await withheldThrough(db);
  const isWithheld = `coalesce(day <= CAST(${literal(through)} AS DATE), false)`;
  // A payment's refunds share its id, so they use up its negative line one after the other.
  await duckdb.run(`
    CREATE TABLE paid_already AS
    SELECT id, refund, refund_no, line,
      sign(payable) * least(abs(payable), greatest(0, lost - used_by_earlier)) AS amount
    FROM (
      SELECT r.id, r.refund, r.refund_no, r.payable, l.line, abs(l.amount) AS lost,
        sum(abs(r.payable)) OVER (PARTITION BY l.line ORDER BY r.refund, r.refund_no)
          - abs(r.payable) AS used_by_earlier
      FROM results r
      JOIN lost_lines l ON l.id = r.id AND l.currency = r.currency AND sign(l.amount) = sign(r.payable)
      WHERE abs(r.day - l.day) <= ${config.lookBackDays});

    CREATE VIEW unpaid AS
    SELECT * FROM (
      SELECT r.id, r.merchant, r.day, r.currency, CAST(r.payable - coalesce(p.amount, 0) AS BIGINT) AS payable
      FROM results r
      LEFT JOIN paid_already p ON p.id = r.id AND p.refund = r.refund AND p.refund_no = r.refund_no
      WHERE r.payable <> 0)
    WHERE payable <> 0;

    CREATE VIEW payables AS FROM unpaid WHERE NOT ${isWithheld};
    CREATE VIEW withheld AS FROM unpaid WHERE ${isWithheld}`);
  if (through === undefined) return [];
  return duckdb.all<Withheld>(`
    SELECT ${id} AS run, merchant, currency, sum(payable) AS amount, count(*) AS payments, ${literal(through)} AS day
    FROM withheld GROUP BY merchant, currency ORDER BY merchant, currency`);
}

/**
 * Subtracts what this run used from the lost payout lines, and mentions what is left of a line on
 * its payment's open cases. Call it in the run's transaction, after the cases have been recorded.
 */
export async function settleLostLines(
  { duckdb, db }: RunContext,
  cases: CaseUpdates,
): Promise<void> {
  const usedLines = "SELECT line, sum(amount) AS amount FROM paid_already GROUP BY line";
  for await (const page of duckdb.stream(usedLines)) {
    await db
      .updateTable("lost_payout_lines")
      .from(sql`json_each(${JSON.stringify(page)})`.as("used"))
      .set({ amount: sql`amount - (used.value ->> 'amount')` })
      .where(sql`lost_payout_lines.rowid`, "=", sql`used.value ->> 'line'`)
      .execute();
  }
  await db.deleteFrom("lost_payout_lines").where("amount", "=", 0).execute();

  const onOpenCases = await db
    .selectFrom("cases")
    .innerJoin("lost_payout_lines as line", "line.id", "subject")
    .select(["kind", "subject", "part", "class", "line.amount as paid", "line.currency"])
    .where("line.is_negative", "=", sql<number>`(part <> '0')`)
    .where("kind", "=", "payment")
    .where("status", "=", "open")
    .execute();
  for (const { paid, currency, ...key } of onOpenCases) {
    const note = `a run that a restore lost has paid ${showMoney(paid, currency)} of it`;
    await cases.addToSummary(key, `; ${note}, which will not be paid again`);
  }
}
