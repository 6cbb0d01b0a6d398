// Works out what the next run will do with money because of a decision. The view `settled` in
// match/sql/3-classify.sql is what the run goes by, and resolutions.test.ts compares the two.
import type { Resolution } from "../../../contracts/messages/reconcile.ts";
import type { Effect } from "../../../contracts/messages/resolutions.ts";
import { sumsOf } from "../../money.ts";
import type { SelectedCase } from "./selection.ts";

export type Choice = Pick<Resolution, "decision" | "amount" | "override">;

type CaseEffect = Partial<Record<keyof Effect, number>>;

/** Dismissing a case of these classes leaves somebody waiting for its amount. */
const OWED_CLASSES = ["missing_file", "withheld_payout", "lost_grant"];

/** How many copies of a payment's record each side has. Its fingerprint gives each three digits. */
export function copiesOf({ mark }: SelectedCase): [platform: number, ...others: number[]] {
  const counts = Number(mark);
  return [Math.floor(counts / 1e6), Math.floor(counts / 1e3) % 1e3, counts % 1e3];
}

/** All that the merchant is due by the platform's records. Its equal refunds add up. */
function dueByPlatform(found: SelectedCase): number {
  const copies = found.part === "0" ? 1 : Math.max(1, copiesOf(found)[0]);
  return (found.amount ?? 0) * copies;
}

function paymentEffect(found: SelectedCase, { decision, amount }: Choice): CaseEffect {
  const paid = found.paid ?? 0;
  if (decision === "reverse") return { credited: found.amount ?? 0, recovered: paid };
  const owed = (amount ?? dueByPlatform(found)) - paid;
  if (decision === "pay") return owed >= 0 ? { paid: owed } : { recovered: -owed };
  if (found.merchant === null) return { uncorrected: Math.abs(owed) };
  return owed >= 0 ? { unpaid: owed } : { uncharged: -owed };
}

function caseEffect(found: SelectedCase, choice: Choice): CaseEffect {
  if (found.kind === "payment") return paymentEffect(found, choice);
  const amount = found.amount ?? 0;
  if (choice.decision === "pay") return { released: amount };
  const isOwed = OWED_CLASSES.includes(found.class) && amount > 0;
  return isOwed ? { unpaid: amount } : { uncorrected: Math.abs(amount) };
}

export function effectOf(cases: readonly SelectedCase[], choice: Choice): Effect {
  const effects = cases.map((found) => ({
    currency: found.currency,
    ...caseEffect(found, choice),
  }));
  const total = (key: keyof Effect): Record<string, number> =>
    sumsOf(
      effects.flatMap(({ currency, [key]: amount }) => (amount ? [{ currency, amount }] : [])),
    );
  return {
    paid: total("paid"),
    recovered: total("recovered"),
    credited: total("credited"),
    released: total("released"),
    unpaid: total("unpaid"),
    uncharged: total("uncharged"),
    uncorrected: total("uncorrected"),
  };
}

/**
 * The sum that decides whether a second person must approve. Each case counts as its whole amount
 * or the money that moves, whichever is larger, so a payment cannot be decided in small steps and a
 * refund does not cancel a sale.
 */
export function sumAtStake(cases: readonly SelectedCase[], choice: Choice): Record<string, number> {
  return sumsOf(
    cases.map((found) => {
      const sums = [
        found.amount ?? 0,
        choice.amount ?? 0,
        ...Object.values(caseEffect(found, choice)),
      ];
      return { currency: found.currency, amount: Math.max(...sums.map(Math.abs)) };
    }),
  );
}
