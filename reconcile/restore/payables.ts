// What a run pays, once it has left out what runs that a restore lost have paid already. A run judges
// those sales again as if they were new, so each line of a lost payout file cancels that much, once.
import { showMoney } from "../../contracts/money.ts";
import type { CaseKey, CaseUpdates } from "../desk/case-updates.ts";
import type { DeskDatabase } from "../desk/database.ts";
import { type DuckDb, literal } from "../duckdb.ts";
import type { RunContext } from "../run/context.ts";
import { type Withheld, withheldThrough } from "./withheld.ts";

const LINE_COLUMNS = {
  line: "BIGINT",
  id: "VARCHAR",
  currency: "VARCHAR",
  day: "DATE",
  amount: "BIGINT",
};
const LINES_A_PAGE = 50_000;

async function loadLostLines(duckdb: DuckDb, db: DeskDatabase): Promise<void> {
  await duckdb.load("lost_lines", LINE_COLUMNS, []);
  const pageAfter = `SELECT rowid AS line, * FROM lost_payout_lines WHERE rowid > ? ORDER BY rowid LIMIT ${LINES_A_PAGE}`;
  for (let after: number | undefined = 0; after !== undefined;) {
    const page: { line: number }[] = db.all(pageAfter, after);
    await duckdb.append("lost_lines", LINE_COLUMNS, page);
    after = page.at(-1)?.line;
  }
}

/** Makes the views `payables` and `withheld`, with the columns of a sales file. Gives the latter's sums. */
export async function definePayables({ duckdb, db, id, config }: RunContext): Promise<Withheld[]> {
  await loadLostLines(duckdb, db);
  const through = withheldThrough(db);
  const isWithheld = `coalesce(day <= CAST(${literal(through)} AS DATE), false)`;
  // A payment's refunds share its id, so they use up its negative line one after the other.
  await duckdb.run(`
    CREATE TABLE paid_already AS
    SELECT id, refund, line, sign(payable) * least(abs(payable), greatest(0, lost - used_by_earlier)) AS amount
    FROM (
      SELECT r.id, r.refund, r.payable, l.line, abs(l.amount) AS lost,
        sum(abs(r.payable)) OVER (PARTITION BY l.line ORDER BY r.refund) - abs(r.payable) AS used_by_earlier
      FROM results r
      JOIN lost_lines l ON l.id = r.id AND l.currency = r.currency AND sign(l.amount) = sign(r.payable)
      WHERE abs(r.day - l.day) <= ${config.lookBackDays});

    CREATE VIEW unpaid AS
    SELECT * FROM (
      SELECT r.id, r.merchant, r.day, r.currency, CAST(r.payable - coalesce(p.amount, 0) AS BIGINT) AS payable
      FROM results r LEFT JOIN paid_already p ON p.id = r.id AND p.refund = r.refund
      WHERE r.payable <> 0)
    WHERE payable <> 0;

    CREATE VIEW payables AS FROM unpaid WHERE NOT ${isWithheld};
    CREATE VIEW withheld AS FROM unpaid WHERE ${isWithheld}`);
  if (through === undefined) return [];
  return duckdb.all<Withheld>(`
    SELECT ${id} AS run, merchant, currency, sum(payable) AS amount, count(*) AS payments, ${literal(through)} AS day
    FROM withheld GROUP BY merchant, currency ORDER BY merchant, currency`);
}

/** In the run's transaction, after its cases: uses the lines up, and shows the rest on open cases. */
export async function settleLostLines(
  { duckdb, db }: RunContext,
  caseUpdates: CaseUpdates,
): Promise<void> {
  const used = "SELECT line, sum(amount) AS amount FROM paid_already GROUP BY line";
  for await (const lines of duckdb.stream<{ line: number; amount: number }>(used)) {
    for (const { line, amount } of lines) {
      db.run("UPDATE lost_payout_lines SET amount = amount - ? WHERE rowid = ?", amount, line);
    }
  }
  db.run("DELETE FROM lost_payout_lines WHERE amount = 0");

  type Paid = CaseKey & { paid: number; currency: string };
  const onOpenCases = db.all<Paid>(`
    SELECT kind, subject, part, class, l.amount AS paid, l.currency FROM cases
    JOIN lost_payout_lines l ON l.id = subject AND l.is_negative = (part <> '0')
    WHERE kind = 'payment' AND status = 'open'`);
  for (const { paid, currency, ...key } of onOpenCases) {
    const words = `; a run that a restore lost has paid ${showMoney(paid, currency)} of it, which will not be paid again`;
    caseUpdates.addToSummary(key, words);
  }
}
