import { z } from "zod";
import { id } from "./id.ts";

const offerSchema = z
  .object({
    cashbackPercent: z.number(),
    cashbackPercentByTier: z.record(z.string(), z.number()),
    fixedReward: z.int().optional(),
    lotteryOneIn: z.int().optional(),
    minPurchase: z.int(),
    includedMethods: z.array(z.string()).optional().describe("Absent: all that are not excluded."),
    excludedMethods: z.array(z.string()),
  })
  .meta({ id: "Offer" });

/** The sidecar's answer to `GET /v1/campaigns/{id}`. The admitter asks once a second. */
export const campaignStatusSchema = z
  .object({
    status: z.enum(["open", "paused", "closed"]),
    currency: z.string(),
    budget: z.int(),
    granted: z.int(),
    stranded: z.int(),
    remaining: z.int(),
    /** Minor units granted a second, lately. */
    burnPerSecond: z.number(),
    /**
     * When the budget runs out at that pace, in ISO 8601. Null when nothing is being spent, and when
     * the campaign's end or its daily budget will stop the spending first.
     */
    exhaustsAt: z.string().nullable(),
    heldBy: z
      .enum(["not_started", "ended", "shadow", "daily_budget"])
      .optional()
      .describe("Why a purchase made now earns nothing, even if the status is open."),
    remainingToday: z.int().optional().describe("What is left of today's dailyBudget."),
    startsAt: z.string().optional(),
    endsAt: z.string().optional(),
    offer: offerSchema.optional().describe("What a purchase earns, before the caps."),
  })
  .meta({ id: "CampaignStatus" });

/** `POST /v1/campaigns/{id}/releases` */
export const releaseRequestSchema = z
  .strictObject({
    releaseId: id.describe("Repeating it releases nothing more."),
    amount: z.int().positive().optional().describe("Absent: all that is stranded."),
    reason: z.string().trim().min(1).max(1000),
  })
  .meta({ id: "ReleaseRequest" });

export const releaseResultSchema = z
  .object({ released: z.int(), stranded: z.int() })
  .meta({ id: "ReleaseResult" });

export type Offer = z.output<typeof offerSchema>;
export type CampaignStatus = z.output<typeof campaignStatusSchema>;
