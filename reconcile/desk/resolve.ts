// Records a person's decision on a case, after checks that keep a mistake out of the payouts.
import { SurgegateError } from "../../contracts/errors.ts";
import type { CaseDetail, Resolution } from "../../contracts/messages/reconcile.ts";
import { showMoney } from "../../contracts/money.ts";
import { addToTrail, showCase, updateCase } from "./cases.ts";
import type { DeskDatabase } from "./database.ts";

interface StoredCase {
  kind: string;
  /** A refund's size, or "0" for a sale. */
  part: string;
  /**
   * How many copies of the record the platform, the merchant and the bank have: three digits each.
   */
  fingerprint: string;
}

/**
 * The amounts that a person may decide on. A sale's limit is its largest single record, because
 * several records of one id are versions of one sale. Equal refunds do add up, since a customer can
 * return two items of the same price.
 */
function amountRange({ evidence, currency }: CaseDetail, stored: StoredCase): [number, number] {
  const refundSize = Number(stored.part);
  if (refundSize > 0) {
    const counts = Number(stored.fingerprint);
    const copies = [Math.floor(counts / 1e6), Math.floor(counts / 1e3) % 1e3, counts % 1e3];
    return [-refundSize * Math.max(...copies), 0];
  }
  const versions = evidence.filter((record) => record.currency === currency);
  return [0, Math.max(0, ...versions.map((record) => record.amount))];
}

function checkResolution(found: CaseDetail, stored: StoredCase, resolution: Resolution): void {
  const { decision, amount, override = false } = resolution;
  const refuse = (why: string): Error =>
    new SurgegateError("bad_decision", `case ${found.id} ${why}`);
  if (found.status !== "open") {
    throw new SurgegateError("case_closed", `case ${found.id} is already ${found.status}`);
  }
  if (found.decisions.length === 0) throw refuse(`takes no decision. ${found.advice}`);
  if (!found.decisions.includes(decision)) {
    throw refuse(`takes only ${found.decisions.join(" or ")}`);
  }

  if (amount !== undefined) {
    if (decision !== "pay" || stored.kind !== "payment") {
      throw refuse("takes no amount: only pay, on a sale or refund, does");
    }
    const [least, most] = amountRange(found, stored);
    const money = (sum: number): string => showMoney(sum, found.currency);
    if (amount < least || amount > most) {
      const range = `from ${money(least)} to ${money(most)}, the most that any record shows`;
      throw refuse(`takes an amount ${range}; you gave ${money(amount)}`);
    }
  }

  if (found.needsOverride && decision !== "dismiss" && !override) {
    const dismissal = found.history.findLast((entry) => entry.decision === "dismiss");
    throw new SurgegateError(
      "override_needed",
      `case ${found.id} is about a payment that may be settled already: ${dismissal?.actor} ` +
        `dismissed case ${dismissal?.caseId} with the reason ${JSON.stringify(dismissal?.reason)}. ` +
        `To ${decision} it all the same, give --override, or "override": true in the API.`,
    );
  }
}

/**
 * Records the decision, which the next run carries out. The caller must hold the run lock and pass
 * a transaction.
 */
export async function resolveCase(
  db: DeskDatabase,
  id: number,
  resolution: Resolution,
  author: { actor: string; at: string },
): Promise<CaseDetail> {
  const found = await showCase(db, id);
  const stored = await db
    .selectFrom("cases")
    .select(["kind", "part", "mark as fingerprint"])
    .where("id", "=", id)
    .executeTakeFirstOrThrow();
  checkResolution(found, stored, resolution);

  const { decision, amount = null } = resolution;
  const movesMoney = decision !== "dismiss" && ["payment", "deposit"].includes(stored.kind);
  const decided = { decision, decided_amount: amount, is_pending: Number(movesMoney) };
  await updateCase(db, id, { status: "resolved", ...decided });
  const overrides = found.needsOverride && movesMoney;
  const reason = resolution.reason + (overrides ? " (overrides an earlier dismissal)" : "");
  await addToTrail(db, id, { ...author, action: "resolved", decision, amount, reason });
  return showCase(db, id);
}
