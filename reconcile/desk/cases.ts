// Cases as people see them.
import { SurgegateError } from "../../contracts/errors.ts";
import type {
  Case,
  CaseDetail,
  CasePage,
  CaseQuery,
  Decision,
  Evidence,
  TrailEntry,
} from "../../contracts/messages/reconcile.ts";
import { ADVICE } from "./advice.ts";
import type { DeskDatabase } from "./database.ts";
import { paymentHistory, type StoredKey } from "./payment-history.ts";

const COLUMNS = `id, class, status, subject, summary, day, merchant AS merchantId, amount, currency,
  opened_at AS openedAt, decisions`;

type CaseRow = Omit<Case, "decisions"> & { decisions: string };

const toCase = (row: CaseRow): Case => ({
  ...row,
  decisions: row.decisions.split(" ").filter(Boolean) as Decision[],
});

export function listCases(db: DeskDatabase, query: CaseQuery): CasePage {
  const wanted = {
    status: query.status === "all" ? undefined : query.status,
    class: query.class,
    subject: query.subject,
  };
  const filters = Object.entries(wanted).filter(([, value]) => value !== undefined);
  const where = ["1", ...filters.map(([column]) => `${column} = ?`)].join(" AND ");
  const values = filters.map(([, value]) => value);

  const sql = `SELECT ${COLUMNS} FROM cases WHERE ${where} AND id > ? ORDER BY id LIMIT ?`;
  const rows = db.all<CaseRow>(sql, ...values, query.after, query.limit + 1);
  const cases = rows.slice(0, query.limit).map(toCase);
  const counted = db.get<{ total: number }>(
    `SELECT count(*) AS total FROM cases WHERE ${where}`,
    ...values,
  );
  const next = rows.length > query.limit ? cases.at(-1)?.id : undefined;
  return { cases, total: counted?.total ?? 0, next: next ?? null };
}

export function showCase(db: DeskDatabase, id: number): CaseDetail {
  const sql = `SELECT ${COLUMNS}, kind, part, paid, evidence FROM cases WHERE id = ?`;
  const row = db.get<CaseRow & StoredKey & { paid: number | null; evidence: string }>(sql, id);
  if (row === undefined) throw new SurgegateError("unknown_case", `there is no case ${id}`);
  const trail = db.all<TrailEntry>(
    "SELECT at, actor, action, decision, amount, reason FROM trail WHERE case_id = ? ORDER BY seq",
    id,
  );
  const evidence = JSON.parse(row.evidence) as Evidence[];
  const { kind: _kind, part: _part, paid, ...shown } = row;
  const history = paymentHistory(db, row, evidence);
  return { ...toCase(shown), advice: ADVICE[row.class], evidence, trail, paid, ...history };
}

export function addToTrail(
  db: DeskDatabase,
  caseId: number,
  entry: Omit<TrailEntry, "decision" | "amount"> & Partial<TrailEntry>,
): void {
  db.insert("trail", { case_id: caseId, ...entry });
}
