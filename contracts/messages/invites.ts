// `POST /v1/rooms/{room}/invites`, at the admitter.
import { z } from "zod";

export const MAX_INVITES = 500;

export const inviteRequestSchema = z
  .strictObject({
    accounts: z
      .array(z.string().trim().min(1))
      .min(1)
      .max(MAX_INVITES)
      .describe("An account that is listed twice gets one link."),
    lane: z.string().optional().describe("Absent: the main lane."),
    url: z.string().optional().describe("The page that the links open. Absent: the room's first."),
    validForSeconds: z
      .int()
      .min(60)
      .max(366 * 86_400),
  })
  .meta({ id: "InviteRequest" });

export const invitesSchema = z
  .object({
    expiresAt: z.iso.datetime(),
    invites: z.array(z.object({ account: z.string(), link: z.string() })),
  })
  .meta({ id: "Invites" });

export type InviteRequest = z.output<typeof inviteRequestSchema>;
export type Invites = z.output<typeof invitesSchema>;
