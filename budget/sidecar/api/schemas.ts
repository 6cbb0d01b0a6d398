import { z } from "zod";
import { identifierName } from "../../../contracts/config/campaigns.ts";
import { id } from "../../../contracts/messages/id.ts";
import { INACTIVE_REASONS } from "../../rules/record.ts";

const WHOLE = "expected a whole number above 0, in the currency's minor unit";
const money = z.int({ error: WHOLE }).positive({ error: WHOLE });

/** An identifier that is null is one that the purchase lacks, such as a wallet payment's card. */
function withoutNulls(given: Record<string, string | null>): Record<string, string> {
  const isGiven = (entry: [string, string | null]): entry is [string, string] => entry[1] !== null;
  return Object.fromEntries(Object.entries(given).filter(isGiven));
}

const MAX_IDENTIFIERS = 8;
const identifiers = z
  .record(identifierName, id.nullable())
  .refine((given) => Object.keys(given).length <= MAX_IDENTIFIERS, {
    error: `expected at most ${MAX_IDENTIFIERS}`,
  })
  .transform(withoutNulls);

const purchaseFields = {
  userId: id,
  amount: money.optional().describe("What was paid."),
  rewardAmount: money.optional().describe("In place of amount: skips the formula, not the caps."),
  purchasedAt: z.iso
    .datetime({ offset: true, error: "expected a time such as 2026-12-04T09:00:00+09:00" })
    .optional()
    .describe("When the payment was made. Absent: now."),
  merchantId: id.optional().describe("Required if the campaign lists or caps merchants."),
  tier: id.optional().describe("The customer's tier, for its cashback and its lottery odds."),
  method: id.optional().describe("How it was paid. Required if the campaign lists methods."),
  identifiers: identifiers
    .optional()
    .describe(
      "What the campaign's caps name, such as deviceId. Required unless the cap is optional.",
    ),
};

export const rewardRequest = z
  .strictObject({ transactionSn: id, ...purchaseFields })
  .meta({ id: "RewardRequest" });
export const quoteRequest = z
  .strictObject({ transactionSn: id.optional(), ...purchaseFields })
  .meta({ id: "QuoteRequest" });

export const refundRequest = z
  .strictObject({
    refundId: id,
    amount: money.optional().describe("What was refunded of the purchase. Absent: all of it."),
  })
  .meta({ id: "RefundRequest" });

const decision = z.object({
  outcome: z
    .enum(["granted", "exhausted", "capped", "voided", "inactive", "pending"])
    .meta({ id: "RewardOutcome" }),
  rewardAmount: z.int(),
  reason: z
    .enum([...INACTIVE_REASONS, "shadow"])
    .meta({ id: "InactiveReason" })
    .optional()
    .describe("Only with inactive."),
});

export const rewardAnswer = decision
  .extend({
    shadow: decision
      .meta({ id: "ShadowAnswer" })
      .optional()
      .describe("In shadow mode, what the answer would have been."),
  })
  .meta({ id: "RewardAnswer" });

export const quoteAnswer = rewardAnswer
  .extend({
    lottery: z.object({ oneIn: z.int(), prize: z.int() }).meta({ id: "LotteryQuote" }).optional(),
  })
  .meta({ id: "QuoteAnswer" });

export const refundAnswer = z
  .object({
    outcome: z.enum(["refunded", "voided"]).meta({ id: "RefundOutcome" }),
    rewardAmount: z.int().describe("The reward that this refund took back."),
  })
  .meta({ id: "RefundAnswer" });

export const campaignParams = z.object({ id: z.string() });
export const rewardParams = campaignParams.extend({ transactionSn: id });
