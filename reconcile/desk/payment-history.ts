// One payment can have many cases, as files are resent and records arrive. Whoever decides one of
// them must see what was decided in the others, or the payment could be settled twice.
import type { CaseDetail, Evidence } from "../../contracts/messages/reconcile.ts";
import type { DeskDatabase } from "./database.ts";

/** The columns of a case that say what it is about. */
export interface StoredKey {
  id: number;
  kind: string;
  subject: string;
  part: string;
}

type PaymentHistory = Pick<CaseDetail, "history" | "needsOverride">;

/** Cases about a payment or its reward are filed under the payment's id. */
const PAYMENT_KINDS = ["payment", "reward"];

export function paymentHistory(
  db: DeskDatabase,
  { id, kind, subject, part }: StoredKey,
  evidence: Evidence[],
): PaymentHistory {
  // Until the platform's record came, the payment was known by a journal's serial or a bank's
  // reference, and its cases were filed under that name.
  const names = JSON.stringify([subject, ...evidence.map((record) => record.reference)]);
  const kinds = JSON.stringify(PAYMENT_KINDS.includes(kind) ? PAYMENT_KINDS : [kind]);
  const isOtherCase = `cases.id <> ? AND subject IN (SELECT value FROM json_each(?))
    AND kind IN (SELECT value FROM json_each(?))`;

  const history = db.all<PaymentHistory["history"][number]>(
    `SELECT case_id AS caseId, at, actor, action, trail.decision, trail.amount, currency, reason
     FROM cases JOIN trail ON case_id = cases.id
     WHERE ${isOtherCase} AND trail.decision IS NOT NULL ORDER BY seq`,
    id,
    names,
    kinds,
  );
  // A sale's part is "0" and a refund's is its size, which a corrected file may have changed.
  const dismissed = db.get(
    `SELECT 1 FROM cases WHERE ${isOtherCase} AND decision = 'dismiss' AND (part = '0') = ?`,
    id,
    names,
    JSON.stringify(["payment"]),
    Number(part === "0"),
  );
  return { history, needsOverride: kind === "payment" && dismissed !== undefined };
}
