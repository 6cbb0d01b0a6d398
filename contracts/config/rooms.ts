import { z } from "zod";
import { whenWellFormed } from "./cross-field.ts";
import { admitRateSchema } from "./admit-rate.ts";
import { bypassSchema } from "./bypass.ts";
import { cookieDomain } from "./cookie-domain.ts";
import { lanesSchema } from "./lanes.ts";
import { roomPageSchema } from "./room-page.ts";
import { scheduleSchema } from "./schedule.ts";
import { durationBetween, name, quantity } from "./values.ts";

const joinLimitSchema = z.strictObject({
  perSecond: quantity.pipe(z.number().positive()).prefault(10).describe("Joins a second."),
  burst: quantity.pipe(z.int().positive()).prefault(1000).describe("Joins in one burst."),
});

const turnstileSchema = z.strictObject({
  siteKey: z
    .string()
    .regex(/^[\w-]{1,64}$/, { error: "expected the widget's site key, in quotes" })
    .describe("The widget's public key. Its secret is SURGEGATE_TURNSTILE_SECRET."),
});

const DEFAULT_RENEW_UP_TO_MS = 3_600_000;

const renewUpToSchema = z.union([z.literal("off"), durationBetween("1s", "1d")], {
  error: "expected off, or a duration from 1s to 1d with its unit, such as 30m or 2h",
});

/** How long after admission renewals end. `undefined` when passes are not renewed. */
function renewalLimitMs(renewUpTo: number | "off", passTtlMs: number): number | undefined {
  return renewUpTo !== "off" && renewUpTo > passTtlMs ? renewUpTo : undefined;
}

export const roomSchema = z
  .strictObject({
    campaign: name.optional().describe("The campaign whose closing this room announces."),
    onCampaignClosed: z
      .enum(["continue", "end"])
      .default("continue")
      .describe("continue: keep admitting, at full price. end: stop joins and admissions."),
    cookie: z
      .string()
      .regex(/^[\w-]{1,128}$/, { error: "a cookie name has letters, digits, - and _" })
      .optional()
      .describe("The name of the pass cookie. Default: surgegate_pass_<room>."),
    cookieDomain: cookieDomain
      .optional()
      .describe("One pass and one place for this domain and its subdomains. Absent: one per host."),
    passTtl: durationBetween("1s", "1d")
      .prefault("15m")
      .describe("How long a pass is valid after it is given or renewed."),
    checkoutGrace: durationBetween("0s", "1h")
      .prefault("1m")
      .describe("How long an expired pass still opens checkout routes."),
    claimWindow: durationBetween("1s", "1d")
      .prefault("5m")
      .describe("How long a called visitor has to come in."),
    admitPerSecond: admitRateSchema.prefault({}).describe("Visitors admitted a second."),
    maxActive: quantity
      .pipe(z.int().positive())
      .optional()
      .describe("The most visitors who may hold a live pass at once."),
    renewUpTo: renewUpToSchema
      .optional()
      .describe(
        "Renew a pass while it is used, until this long after admission. off: never. " +
          "Default: 1h, where passTtl is shorter.",
      ),
    schedule: scheduleSchema.prefault({}).describe("When the room opens and ends."),
    afterEnd: z
      .enum(["open", "closed"])
      .optional()
      .describe(
        "After endsAt. open: an ordinary room again. closed: nobody is admitted. " +
          "Default: open, or closed when the schedule repeats.",
      ),
    lanes: lanesSchema
      .prefault({})
      .describe("Lanes for invited visitors, by name. The main lane has the rest of the rate."),
    joinsPerAddress: joinLimitSchema
      .prefault({})
      .describe("The limit for one IPv4 address or IPv6 /64, which thousands of phones may share."),
    bypass: bypassSchema.prefault({}).describe("Who is let in at once, even during a pause."),
    inviteOnly: z
      .boolean()
      .default(false)
      .describe("Admit only visitors who have an invite, a bypass token or a bypass address."),
    turnstile: turnstileSchema.optional().describe("Ask for a Turnstile check at join."),
    page: roomPageSchema.prefault({}).describe("The waiting page."),
  })
  .refine(({ renewUpTo = Infinity, passTtl }) => renewUpTo === "off" || renewUpTo > passTtl, {
    error: "expected a duration longer than passTtl, or off",
    path: ["renewUpTo"],
    ...whenWellFormed("renewUpTo", "passTtl"),
  })
  .transform(({ passTtl, renewUpTo, checkoutGrace, claimWindow, ...room }) => ({
    ...room,
    afterEnd: room.afterEnd ?? (room.schedule.repeat === undefined ? "open" : "closed"),
    passTtlMs: passTtl,
    renewUpToMs: renewalLimitMs(renewUpTo ?? DEFAULT_RENEW_UP_TO_MS, passTtl),
    checkoutGraceMs: checkoutGrace,
    claimWindowMs: claimWindow,
  }));

export type RoomConfig = z.output<typeof roomSchema>;

export function passCookieName(roomName: string, room: RoomConfig): string {
  return room.cookie ?? `surgegate_pass_${roomName}`;
}
