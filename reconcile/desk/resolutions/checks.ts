// The checks that keep a mistaken decision out of the payouts.
import { SurgegateError } from "../../../contracts/errors.ts";
import type { Decision } from "../../../contracts/messages/reconcile.ts";
import { showMoney } from "../../../contracts/money.ts";
import { ADVICE } from "../advice.ts";
import type { DeskDatabase } from "../database.ts";
import { paymentKeyOf } from "../payment-key.ts";
import { type Choice, copiesOf } from "./effect.ts";
import type { SelectedCase } from "./selection.ts";

/** Why a case cannot take a decision. It is worded on demand, as few of many are ever shown. */
export interface Objection {
  code: string;
  explain: (db: DeskDatabase) => Promise<string>;
}

export const objection = (code: string, message: string): Objection => ({
  code,
  explain: () => Promise.resolve(message),
});

export async function objectionError(db: DeskDatabase, found: Objection): Promise<SurgegateError> {
  return new SurgegateError(found.code, await found.explain(db));
}

const DECISION_PHRASES: Record<Decision, string> = {
  pay: "to pay the merchant",
  reverse: "to credit the customer",
  dismiss: "to dismiss it",
};

/** Who last decided a case, and what: `kei decided to pay the merchant JPY 900, with the reason…`. */
export async function describeDecision(db: DeskDatabase, id: number): Promise<string> {
  const { actor, action, decision, amount, currency, reason } = await db
    .selectFrom("trail")
    .innerJoin("cases", "cases.id", "case_id")
    .select(["actor", "action", "trail.decision", "trail.amount", "currency", "reason"])
    .where("case_id", "=", id)
    .where("action", "in", ["resolved", "cleared", "proposed"])
    .orderBy("seq", "desc")
    .executeTakeFirstOrThrow();
  if (decision === null) return `${actor} cleared it, because ${reason}`;
  const verb = action === "proposed" ? "proposed" : "decided";
  const sum = amount === null ? "" : ` ${showMoney(amount, currency)}`;
  return `${actor} ${verb} ${DECISION_PHRASES[decision]}${sum}, with the reason ${JSON.stringify(reason)}`;
}

/**
 * The amounts that a person may decide on. A sale's limit is its largest single record, because
 * several records of one id are versions of one sale. Equal refunds do add up, since a customer can
 * return two items of the same price.
 */
function amountRange(found: SelectedCase): [number, number] {
  const refundSize = paymentKeyOf(found.part).refund;
  if (refundSize > 0) return [-refundSize * Math.max(...copiesOf(found)), 0];
  return [0, Math.max(0, found.largestRecord)];
}

function whyNotThisChoice(found: SelectedCase, { decision, amount }: Choice): string | undefined {
  const decisions = found.decisions.split(" ").filter(Boolean);
  if (decisions.length === 0) return `takes no decision. ${ADVICE[found.class]}`;
  if (!decisions.includes(decision)) return `takes only ${decisions.join(" or ")}`;
  if (amount === undefined) return undefined;
  if (decision !== "pay" || found.kind !== "payment") {
    return "takes no amount: only pay, on a sale or refund, does";
  }
  const [least, most] = amountRange(found);
  if (amount >= least && amount <= most) return undefined;
  const money = (sum: number): string => showMoney(sum, found.currency);
  const range = `from ${money(least)} to ${money(most)}, the most that any record shows`;
  return `takes an amount ${range}; you gave ${money(amount)}`;
}

export function objectionTo(found: SelectedCase, choice: Choice): Objection | undefined {
  const { id, status, dismissedCase } = found;
  const withDecision = (code: string, state: string): Objection => ({
    code,
    explain: async (db) => `case ${id} ${state}: ${await describeDecision(db, id)}`,
  });
  if (status !== "open") return withDecision("case_closed", `is already ${status}`);
  if (found.awaits_resolution !== null) {
    return withDecision("awaiting_approval", "awaits a second person's approval");
  }
  const why = whyNotThisChoice(found, choice);
  if (why !== undefined) return objection("bad_decision", `case ${id} ${why}`);
  if (dismissedCase === null || choice.decision === "dismiss" || choice.override) return undefined;
  return {
    code: "override_needed",
    explain: async (db) =>
      `case ${id} is about a payment that may be settled already: in case ${dismissedCase}, ` +
      `${await describeDecision(db, dismissedCase)}. To ${choice.decision} it all the same, decide ` +
      `it by itself and confirm an override (with the command, --override).`,
  };
}
