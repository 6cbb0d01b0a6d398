// One payment can have many cases, as files are resent and records arrive. Whoever decides one of
// them must see what was decided in the others, or the payment could be settled twice.
import { sql } from "kysely";
import type { CaseDetail, Evidence } from "../../contracts/messages/reconcile.ts";
import type { DeskDatabase } from "./database.ts";
import type { CaseKey } from "./tables.ts";

/** Cases about a payment or its reward have the payment's id as their subject. */
const PAYMENT_KINDS: CaseKey["kind"][] = ["payment", "reward"];

/**
 * A column for a query of `cases`: the latest other case of the same payment that was dismissed.
 *
 * Until the platform's record arrived, the payment was known by a journal's serial or a bank's
 * reference, and its earlier cases have that name as their subject. A sale's part is "0" and a
 * refund's is its size. A corrected file may have changed that size, so a dismissed refund of any
 * size counts.
 */
export const dismissedCaseColumn = sql<number | null>`(
  SELECT max(other.id) FROM cases AS other
  WHERE cases.kind = 'payment' AND other.kind = 'payment' AND other.id <> cases.id
    AND other.decision = 'dismiss' AND (other.part = '0') = (cases.part = '0')
    AND other.subject IN (
      SELECT cases.subject UNION SELECT value ->> 'reference' FROM json_each(cases.evidence))
)`.as("dismissedCase");

export function paymentHistory(
  db: DeskDatabase,
  { id, kind, subject }: CaseKey & { id: number },
  evidence: Evidence[],
): Promise<CaseDetail["history"]> {
  return db
    .selectFrom("cases")
    .innerJoin("trail", "case_id", "cases.id")
    .select(["case_id as caseId", "at", "actor", "action"])
    .select(["trail.decision", "trail.amount", "currency", "reason"])
    .where("id", "<>", id)
    .where("subject", "in", [subject, ...evidence.map((record) => record.reference)])
    .where("kind", "in", PAYMENT_KINDS.includes(kind) ? PAYMENT_KINDS : [kind])
    .where("trail.decision", "is not", null)
    .orderBy("seq")
    .execute();
}
