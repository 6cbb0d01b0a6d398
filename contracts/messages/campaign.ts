import { z } from "zod";

/** The sidecar's answer to `GET /v1/campaigns/{id}`. The admitter asks once a second. */
export const campaignStatusSchema = z.object({
  status: z.enum(["open", "paused", "closed"]),
  currency: z.string(),
  budget: z.int(),
  granted: z.int(),
  stranded: z.int(),
  remaining: z.int(),
  /** Minor units granted a second, lately. */
  burnPerSecond: z.number(),
  /** When the budget runs out at that pace, in ISO 8601. Null when nothing is being spent. */
  exhaustsAt: z.string().nullable(),
});

export type CampaignStatus = z.output<typeof campaignStatusSchema>;
