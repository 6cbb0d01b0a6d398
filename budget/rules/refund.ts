// A refund takes back the reward in proportion, and all of a fixed reward once the rest of the purchase
// is too small to earn it. The total depends only on the sum refunded, so the order of refunds does
// not matter.
import { portionOf } from "./money.ts";
import type { Refund, RewardRecord } from "./record.ts";

export type RefundRequest = Pick<Refund, "refundId" | "amount">;

/** How much of `value` belongs to the part of the purchase that is not refunded. */
export function keptPortion(value: number, record: RewardRecord): number {
  const whole = record.purchase?.amount ?? record.purchase?.rewardAmount ?? Number.MAX_SAFE_INTEGER;
  let kept = whole;
  for (const refund of record.refunds) kept = Math.max(0, kept - (refund.amount ?? whole));
  return kept === whole ? value : portionOf(value, kept, whole);
}

export function takenBackOf(record: RewardRecord): number {
  return record.refunds.reduce(
    (sum, refund) => sum + refund.takenBack,
    record.forfeit?.takenBack ?? 0,
  );
}

/** The reward, net of refunds. */
export function netOf(record: RewardRecord): number {
  return record.rewardAmount - takenBackOf(record);
}

/** What its user may keep of the reward, given its refunds and its forfeit. */
export function rewardUserKeeps(record: RewardRecord): number {
  const { rewardAmount, stake, repaid, cashback = 0, forfeit, minKept = 0 } = record;
  if (keptPortion(record.purchase?.amount ?? 0, record) < minKept) return 0;
  const prize =
    forfeit === undefined ? Infinity : Math.max(cashback, stake - repaid - forfeit.stake);
  return keptPortion(Math.min(rewardAmount, prize), record);
}

export function isWhollyRefunded(record: RewardRecord): boolean {
  return keptPortion(Number.MAX_SAFE_INTEGER, record) === 0;
}

/** Whether only partial refunds have arrived, before their purchase, so its reward is undecided. */
export function awaitsPurchase(record: RewardRecord): boolean {
  return record.purchase === undefined && !isWhollyRefunded(record);
}

function tombstone(decidedAtMs: number): RewardRecord {
  const nothing = { rewardAmount: 0, repaid: 0, stake: 0, counters: [], refunds: [] };
  return { ...nothing, verdict: "voided", draw: "none", decidedAtMs };
}

/** The record after a refund. An unknown transaction gets a tombstone, and a repeat changes nothing. */
export function withRefund(
  known: RewardRecord | undefined,
  { refundId, amount }: RefundRequest,
  atMs: number,
): RewardRecord {
  const record = known ?? tombstone(atMs);
  if (record.refunds.some((refund) => refund.refundId === refundId)) return record;
  if (isWhollyRefunded(record)) return record;

  const refund = { refundId, amount, takenBack: 0, atMs };
  const refunded = { ...record, refunds: [...record.refunds, refund] };
  refund.takenBack = netOf(record) - rewardUserKeeps(refunded);
  return refunded;
}
