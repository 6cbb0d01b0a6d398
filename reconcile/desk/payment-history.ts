// One payment can have many cases, as files are resent and records arrive. Whoever decides one of
// them must see what was decided in the others, or the payment could be settled twice.
import type { CaseDetail, Evidence } from "../../contracts/messages/reconcile.ts";
import type { DeskDatabase } from "./database.ts";
import type { CaseKey } from "./tables.ts";

/** Cases about a payment or its reward have the payment's id as their subject. */
const PAYMENT_KINDS: CaseKey["kind"][] = ["payment", "reward"];

export async function paymentHistory(
  db: DeskDatabase,
  { id, kind, subject, part }: CaseKey & { id: number },
  evidence: Evidence[],
): Promise<Pick<CaseDetail, "history" | "needsOverride">> {
  // Until the platform's record arrived, the payment was known by a journal's serial or a bank's
  // reference, and its earlier cases have that name as their subject.
  const subjects = [subject, ...evidence.map((record) => record.reference)];
  const otherCases = db.selectFrom("cases").where("id", "<>", id).where("subject", "in", subjects);
  const history = await otherCases
    .innerJoin("trail", "case_id", "cases.id")
    .select(["case_id as caseId", "at", "actor", "action"])
    .select(["trail.decision", "trail.amount", "currency", "reason"])
    .where("kind", "in", PAYMENT_KINDS.includes(kind) ? PAYMENT_KINDS : [kind])
    .where("trail.decision", "is not", null)
    .orderBy("seq")
    .execute();
  // A sale's part is "0" and a refund's is its size. A corrected file may have changed that size, so
  // a dismissed refund of any size counts.
  const dismissed = await otherCases
    .select("id")
    .where("kind", "=", "payment")
    .where("decision", "=", "dismiss")
    .where("part", part === "0" ? "=" : "<>", "0")
    .execute();
  return { history, needsOverride: kind === "payment" && dismissed.length > 0 };
}
