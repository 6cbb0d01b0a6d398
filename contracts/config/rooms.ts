import { z } from "zod";
import { admitRateSchema } from "./admit-rate.ts";
import { durationBetween, name } from "./values.ts";

export const roomSchema = z
  .strictObject({
    campaign: name.optional().describe("The campaign whose closing this room announces."),
    onCampaignClosed: z
      .enum(["continue", "end"])
      .default("continue")
      .describe("continue: keep admitting, at full price. end: stop joins."),
    cookie: z
      .string()
      .regex(/^[\w-]{1,128}$/, { error: "a cookie name has letters, digits, - and _" })
      .optional()
      .describe("The name of the pass cookie. Default: surgegate_pass_<room>."),
    passTtl: durationBetween("1s", "1d").prefault("15m").describe("How long a pass is valid."),
    checkoutGrace: durationBetween("0s", "1h")
      .prefault("1m")
      .describe("How long an expired pass still opens checkout routes."),
    claimWindow: durationBetween("1s", "1d")
      .prefault("5m")
      .describe("How long a called visitor has to come in."),
    admitPerSecond: admitRateSchema.prefault({}).describe("Visitors admitted a second."),
  })
  .transform(({ passTtl, checkoutGrace, claimWindow, ...room }) => ({
    ...room,
    passTtlMs: passTtl,
    checkoutGraceMs: checkoutGrace,
    claimWindowMs: claimWindow,
  }));

export type RoomConfig = z.output<typeof roomSchema>;

export function passCookieName(roomName: string, room: RoomConfig): string {
  return room.cookie ?? `surgegate_pass_${roomName}`;
}
