// Parses requests, and builds the errors that the API answers with.
import type { z } from "zod";
import { currencyMismatch } from "../../../contracts/config/currency.ts";
import { invariant } from "../../../contracts/errors.ts";
import { invalidInput } from "../../../service/http/api.ts";
import { Refusal } from "../../../service/http/problem.ts";
import type { Campaigns, OpenCampaign, PastRewards } from "../campaigns.ts";
import { MAX_CLOCK_SKEW_MS } from "../../rules/evaluate.ts";
import type { Purchase } from "../../rules/record.ts";
import { missingField } from "../../rules/required-fields.ts";
import type { Conflict, Declined } from "../rewards/answers.ts";
import type { quoteRequest } from "./schemas.ts";

function invalid(field: string, why: string): Refusal {
  return new Refusal(400, "invalid_input", `${field}: ${why}`, field);
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw invalid("body", "expected JSON");
  }
}

export function parseBody<Body>(schema: z.ZodType<Body>, text: string): Body {
  const result = schema.safeParse(parseJson(text));
  if (result.success) return result.data;
  throw invalidInput(result.error);
}

export function unknownCampaign(): Refusal {
  return new Refusal(404, "unknown_campaign", "the config has no campaign of this name", "id");
}

export function campaignNamed(campaigns: Campaigns, name: string): OpenCampaign {
  const campaign = campaigns.find(name);
  if (campaign !== undefined) return campaign;
  throw unknownCampaign();
}

/** Refunds and recorded answers keep working after a campaign is removed from the config. */
export async function pastRewardsOf(campaigns: Campaigns, name: string): Promise<PastRewards> {
  const found = await campaigns.findPastRewards(name);
  if (found === "unknown") throw unknownCampaign();
  if (found !== "pending") return found;
  throw unavailable("the config has no such campaign, and the ledger is out of reach. Ask again.");
}

export function purchaseOf(body: z.output<typeof quoteRequest>, nowMs: number): Purchase {
  const { transactionSn = "", userId, amount, rewardAmount, merchantId, identifiers } = body;
  if ((amount === undefined) === (rewardAmount === undefined)) {
    throw invalid("amount", "give either amount or rewardAmount");
  }
  const purchasedAtMs = body.purchasedAt === undefined ? undefined : Date.parse(body.purchasedAt);
  if (purchasedAtMs !== undefined) {
    if (purchasedAtMs > nowMs + MAX_CLOCK_SKEW_MS) {
      throw invalid("purchasedAt", "it is in the future");
    }
    if (purchasedAtMs <= 0) throw invalid("purchasedAt", "expected a time after the start of 1970");
  }
  return {
    transactionSn,
    userId,
    amount,
    rewardAmount,
    purchasedAtMs,
    merchantId,
    tier: body.tier,
    method: body.method,
    identifiers,
  };
}

export function conflict(what: string, field: string): Refusal {
  return new Refusal(409, "id_reused", `this ${what} was first sent with another ${field}`, field);
}

/** The error for a purchase that got no answer. */
export function refusalOf(
  result: Conflict | Declined,
  { name, rules, real }: OpenCampaign,
  purchase: Purchase,
): Refusal {
  if (result.outcome === "conflict") return conflict("transactionSn", result.field);
  if (result.outcome === "wrong_currency") {
    // The request is right and the config is not, so the checkout should ask again later.
    const detail = currencyMismatch(name, real.bookedCurrency, rules.currency);
    return new Refusal(503, "currency_changed", detail);
  }
  const missing = missingField(rules, purchase);
  invariant(missing !== undefined, "an incomplete purchase lacks a field");
  return invalid(missing.field, `required, because ${missing.reason}`);
}

/** For a change that Redis may have taken, but that the ledger is not known to have stored. */
export function unconfirmed(change: string): Refusal {
  return unavailable(
    `the ledger has yet to store this ${change}, or Redis is out of reach. It may be in force ` +
      "already, but would be lost if Redis failed. Ask again until the answer is 200.",
  );
}

export function unavailable(
  detail = "Redis is out of reach, or the ledger has yet to load it. Ask again.",
): Refusal {
  const refusal = new Refusal(503, "unavailable", detail);
  refusal.response.headers.set("retry-after", "1");
  return refusal;
}
