// The record of one transaction, and the text in which both Redis and SQL store it.

export interface Purchase {
  transactionSn: string;
  userId: string;
  amount?: number | undefined;
  /** A reward that the checkout names outright, in place of giving `amount`. */
  rewardAmount?: number | undefined;
  purchasedAtMs?: number | undefined;
  merchantId?: string | undefined;
  tier?: string | undefined;
  /** How the purchase was paid. */
  method?: string | undefined;
  identifiers?: Record<string, string> | undefined;
}

export const INACTIVE_REASONS = [
  "paused",
  "not_started",
  "ended",
  "too_late",
  "below_minimum",
  "merchant",
  "method",
] as const;

export type InactiveReason = (typeof INACTIVE_REASONS)[number];
export type Outcome = "granted" | "exhausted" | "capped" | "voided" | "inactive";
/** The outcome as a record stores it: `inactive` is replaced by its reason. */
export type Verdict = Exclude<Outcome, "inactive"> | InactiveReason;

export interface Refund {
  refundId: string;
  /** How much of the purchase was refunded. Without it, the whole purchase was. */
  amount?: number | undefined;
  takenBack: number;
  atMs: number;
  /** It was booked again from its event after a restore, so `amount` is an estimate. */
  isFromEvent?: boolean;
}

/** The part of a win that was lost because losing purchases were refunded after it. */
export interface Forfeit {
  stake: number;
  takenBack: number;
}

/** How a purchase was entered in the lottery. A later change of the config or the key does not alter it. */
export interface DrawTerms {
  /** Identifies the key that made the draw, without revealing it. Empty if that is unknown. */
  keyId: string;
  oneIn: number;
  forfeitOnReturn: boolean;
}

export interface RewardRecord {
  decidedAtMs: number;
  /** A tombstone, which is the record of a refund that came before its purchase, has none. */
  purchase?: Purchase | undefined;
  /** It was booked again from its event after a restore, so of `purchase` only the user is certain. */
  isFromEvent?: boolean | undefined;
  /** What a lottery win would have refunded, unless the cashback is more. */
  stake: number;
  /** What the purchase would have earned without a win. It is stored only if there is a stake. */
  cashback?: number | undefined;
  /** For a fixed reward, the campaign's `minPurchase`. A user who keeps less loses it all. */
  minKept?: number | undefined;
  /** Stored only if there is a stake. Records from release 0.1.0 lack it. */
  drawTerms?: DrawTerms | undefined;
  /** The counters that it is charged to, besides its user's total. */
  counters: string[];
  refunds: Refund[];
  forfeit?: Forfeit | undefined;
  verdict: Verdict;
  /** The reward as it was granted, before any refund. */
  rewardAmount: number;
  draw: (typeof DRAWS)[number];
  /** The part of the stake that repaid losing purchases that the user had returned. */
  repaid: number;
}

const DRAWS = ["none", "lost", "won"] as const;

interface OptionalFields extends Pick<
  Purchase,
  "rewardAmount" | "merchantId" | "tier" | "method" | "identifiers"
> {
  stake?: number | undefined;
  cashback?: number | undefined;
  minKept?: number | undefined;
  terms?: [keyId: string, oneIn: number, forfeitOnReturn: number] | undefined;
  counters?: string[] | undefined;
  refunds?: Refund[] | undefined;
  forfeit?: Forfeit | undefined;
  isFromEvent?: boolean | undefined;
}

/** A stored record is one JSON array. `lua/grant.lua` can replace the first four items, the decision. */
type StoredRecord = [
  verdict: Verdict,
  rewardAmount: number,
  draw: 0 | 1 | 2,
  repaid: number,
  decidedAtMs: number,
  userId: string,
  amount: number,
  purchasedAtMs: number,
  rest: OptionalFields,
];

export function encodeRecord(record: RewardRecord): string {
  const { verdict, rewardAmount, draw, repaid } = record;
  const { decidedAtMs, purchase, stake, counters, refunds, drawTerms: terms } = record;
  const rest: OptionalFields = {
    rewardAmount: purchase?.rewardAmount,
    merchantId: purchase?.merchantId,
    tier: purchase?.tier,
    method: purchase?.method,
    identifiers: purchase?.identifiers,
    stake: stake > 0 ? stake : undefined,
    cashback: record.cashback,
    minKept: record.minKept,
    terms: terms && [terms.keyId, terms.oneIn, Number(terms.forfeitOnReturn)],
    counters: counters.length > 0 ? counters : undefined,
    refunds: refunds.length > 0 ? refunds : undefined,
    forfeit: record.forfeit,
    isFromEvent: record.isFromEvent,
  };
  const { userId = "", amount = 0, purchasedAtMs = 0 } = purchase ?? {};
  const decision = [verdict, rewardAmount, DRAWS.indexOf(draw), repaid];
  return JSON.stringify([...decision, decidedAtMs, userId, amount, purchasedAtMs, rest]);
}

export function decodeRecord(transactionSn: string, text: string): RewardRecord {
  const [verdict, rewardAmount, draw, repaid, decidedAtMs, userId, amount, purchasedAtMs, rest] =
    JSON.parse(text) as StoredRecord;
  const { terms } = rest;
  const purchase: Purchase = {
    transactionSn,
    userId,
    amount: amount || undefined,
    rewardAmount: rest.rewardAmount,
    purchasedAtMs: purchasedAtMs || undefined,
    merchantId: rest.merchantId,
    tier: rest.tier,
    method: rest.method,
    identifiers: rest.identifiers,
  };
  return {
    verdict,
    rewardAmount,
    draw: DRAWS[draw],
    repaid,
    decidedAtMs,
    purchase: userId === "" ? undefined : purchase,
    stake: rest.stake ?? 0,
    cashback: rest.cashback,
    minKept: rest.minKept,
    drawTerms: terms && { keyId: terms[0], oneIn: terms[1], forfeitOnReturn: terms[2] === 1 },
    counters: rest.counters ?? [],
    refunds: rest.refunds ?? [],
    forfeit: rest.forfeit,
    isFromEvent: rest.isFromEvent,
  };
}

export function isInactive(verdict: Verdict): verdict is InactiveReason {
  return (INACTIVE_REASONS as readonly string[]).includes(verdict);
}

export function outcomeOf({ verdict }: RewardRecord): Outcome {
  return isInactive(verdict) ? "inactive" : verdict;
}

const COMPARED = ["userId", "amount", "rewardAmount", "merchantId", "tier", "method"] as const;

/** A database column often drops or rounds the milliseconds, and a replay from it is the same purchase. */
function isSameTime(firstMs: number | undefined, againMs: number | undefined): boolean {
  if (firstMs === undefined || againMs === undefined) return firstMs === againMs;
  const isOneRounded = firstMs % 1000 === 0 || againMs % 1000 === 0;
  return Math.abs(firstMs - againMs) < (isOneRounded ? 1000 : 1);
}

/** The first field of a request in which a retry differs from what was decided. */
export function differingField(first: Purchase, again: Purchase): string | undefined {
  const field = COMPARED.find((name) => first[name] !== again[name]);
  if (field !== undefined) return field;
  if (!isSameTime(first.purchasedAtMs, again.purchasedAtMs)) return "purchasedAt";
  const names = Object.keys({ ...first.identifiers, ...again.identifiers });
  const name = names.find((key) => first.identifiers?.[key] !== again.identifiers?.[key]);
  return name && `identifiers.${name}`;
}
