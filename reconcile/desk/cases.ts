// Cases as people see and resolve them.
import { SurgegateError } from "../../contracts/errors.ts";
import type {
  Case,
  CaseDetail,
  CasePage,
  CaseQuery,
  Decision,
  Evidence,
  Resolution,
  TrailEntry,
} from "../../contracts/messages/reconcile.ts";
import { sumOf } from "../money.ts";
import { MAX_AMOUNT_DIGITS } from "../read/amounts.ts";
import { ADVICE } from "./advice.ts";
import type { DeskDatabase } from "./database.ts";

const COLUMNS = `id, class, status, subject, summary, day, merchant AS merchantId, amount, currency,
  opened_at AS openedAt, decisions`;

type CaseRow = Omit<Case, "decisions"> & { decisions: string };

const toCase = (row: CaseRow): Case => ({
  ...row,
  decisions: row.decisions.split(" ") as Decision[],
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
  const sql = `SELECT ${COLUMNS}, evidence FROM cases WHERE id = ?`;
  const row = db.get<CaseRow & { evidence: string }>(sql, id);
  if (row === undefined) throw new SurgegateError("unknown_case", `there is no case ${id}`);
  const trail = db.all<TrailEntry>(
    "SELECT at, actor, action, decision, amount, reason FROM trail WHERE case_id = ? ORDER BY seq",
    id,
  );
  const evidence = JSON.parse(row.evidence) as Evidence[];
  return { ...toCase(row), advice: ADVICE[row.class], evidence, trail };
}

export function addToTrail(
  db: DeskDatabase,
  caseId: number,
  entry: Omit<TrailEntry, "decision" | "amount"> & Partial<TrailEntry>,
): void {
  db.insert("trail", { case_id: caseId, ...entry });
}

function checkResolution(found: CaseDetail, { decision, amount }: Resolution, kind: string): void {
  const refuse = (why: string): Error =>
    new SurgegateError("bad_decision", `case ${found.id} ${why}`);
  if (found.status !== "open") {
    throw new SurgegateError("case_closed", `case ${found.id} is already ${found.status}`);
  }
  if (!found.decisions.includes(decision))
    throw refuse(`takes only ${found.decisions.join(" or ")}`);
  if (amount === undefined) return;
  if (decision !== "pay" || kind !== "payment") {
    throw refuse("takes no amount: only pay, on a sale or refund, does");
  }
  // A slip of the keyboard must not reach a payout.
  const isRefund = (found.amount ?? 0) < 0;
  const sized = found.evidence.filter((line) => line.amount < 0 === isRefund);
  const sides = [...Map.groupBy(sized, (line) => line.side).values()];
  const most = Math.max(0, ...sides.map((lines) => Math.abs(sumOf(lines.map((it) => it.amount)))));
  const size = isRefund ? -amount : amount;
  if (size < 0 || size > most || size >= 10 ** MAX_AMOUNT_DIGITS) {
    throw refuse(
      `takes an amount from 0 to ${isRefund ? -most : most}, the most that any side has`,
    );
  }
}

/** The next run moves any money. The caller holds the run lock and a transaction. */
export function resolveCase(
  db: DeskDatabase,
  id: number,
  resolution: Resolution,
  signed: { actor: string; at: string },
): CaseDetail {
  const found = showCase(db, id);
  const kind = db.get<{ kind: string }>("SELECT kind FROM cases WHERE id = ?", id)?.kind ?? "";
  checkResolution(found, resolution, kind);
  const { decision, amount = null, reason } = resolution;
  const movesMoney = decision !== "dismiss" && (kind === "payment" || kind === "deposit");
  db.run(
    "UPDATE cases SET status = 'resolved', decision = ?, decided_amount = ?, is_pending = ? WHERE id = ?",
    decision,
    amount,
    Number(movesMoney),
    id,
  );
  addToTrail(db, id, { ...signed, action: "resolved", decision, amount, reason });
  return showCase(db, id);
}
