// The log of operators' actions, which the admitter keeps and the console shows under Activity.
import { z } from "zod";

const ACTION_KINDS = [
  "pause",
  "resume",
  "end",
  "reset",
  "override",
  "endOverride",
  "notice",
  "endNotice",
  "invite",
  "pauseCampaign",
  "resumeCampaign",
  "release",
  "changeBudget",
] as const;

export const actionSchema = z
  .object({
    at: z.iso.datetime(),
    by: z.string().describe("The name of the person or the token."),
    action: z.enum(ACTION_KINDS),
    room: z.string().nullable().default(null).describe("Null for an action on a campaign."),
    campaign: z.string().optional(),
    detail: z.string().nullable(),
    problem: z.string().nullable().describe("Why it was not confirmed, or null."),
  })
  .meta({ id: "Action" });

/** `GET /v1/actions?limit=`: newest first. */
export const actionsSchema = z.object({ actions: z.array(actionSchema) }).meta({ id: "Actions" });

export type Action = z.output<typeof actionSchema>;

/** What the code that carries out an action says about it. The log adds the time. */
export type NewAction = Omit<z.input<typeof actionSchema>, "at">;
