// The admitter's operator API. Times are ISO 8601 unless their name ends in Ms.
// Reading needs the role viewer, operator or finance; acting needs operator.
import { z } from "zod";
import { mode } from "../config/values.ts";
import { campaignStatusSchema } from "./campaign.ts";
import { MAX_NOTICE_LENGTH, roomReportSchema } from "./room.ts";

/** What currently limits the admission rate. docs/guides/tuning.md explains each cause. */
export const CAUSES = [
  "overload",
  "brake",
  "latency",
  "signal",
  "signalLost",
  "requestLimit",
  "slowStart",
  "notEngaged",
  "noReports",
  "roomMax",
] as const;

const time = z.iso.datetime();
const problem = z.string().nullable().describe("Why it is not healthy, or null.");

/** What Envoy and the Worker say about themselves. */
const peer = {
  lastSeenAt: time,
  clockSkewMs: z.number().describe("Its clock minus the admitter's."),
  configVersion: z.string(),
  keyFingerprints: z.array(z.string()),
};

export const overrideSchema = z.object({ admitPerSecond: z.number(), until: time, by: z.string() });

/** `GET /v1/rooms/{room}`, and the answer to every action on a room. */
export const roomStatusSchema = z
  .object({
    name: z.string(),
    state: roomReportSchema.shape.state,
    heldBy: z
      .enum(["ended", "paused", "early", "full"])
      .nullable()
      .describe("What keeps the room from admitting anyone. full: maxActive passes are live."),
    endedBy: z.enum(["operator", "campaign", "schedule"]).nullable(),
    endMessage: z.string().nullable().describe("The message of an operator's end."),
    opensAt: time.nullable().describe("The opening that the room is counting down to."),
    endsAt: time.nullable().describe("The end of the current or next opening, or of the only one."),
    waiting: z.int(),
    admitPerSecond: z.number().describe("The rate allowed. 0 while paused or ended."),
    reason: z.string(),
    latencyP99Ms: z.number().nullable().describe("Null when no request has ended for 30 s."),
    arrivalsPerSecond: z.number(),
    admittedPerSecond: z.number().describe("Passes really issued, walk-ins included."),
    totals: roomReportSchema.shape.totals.nullable(),
    shadowQueued: roomReportSchema.shape.shadowQueued,
    active: roomReportSchema.shape.active,
    waitSeconds: roomReportSchema.shape.waitSeconds,
    lanes: roomReportSchema.shape.lanes.describe("Each lane's figures, by name."),
    inviteOnly: z.boolean().default(false),
    notice: z.string().nullable(),
    override: overrideSchema.nullable(),
    isOverrideInForce: z
      .boolean()
      .default(false)
      .describe("False while the room does not answer. It gets the override once it does."),
    campaign: z.string().nullable(),
    campaignClosed: z.boolean(),
    problem: problem.describe(
      "Set while the room does not answer: its figures are the last known.",
    ),
    worker: z
      .object({
        ...peer,
        mode: roomReportSchema.shape.mode,
        inviteKeyFingerprints: roomReportSchema.shape.inviteKeyFingerprints,
        settingsProblem: problem.describe("Why it has not taken the live settings, or null."),
      })
      .nullable()
      .describe("Null until the room has answered."),
  })
  .meta({ id: "RoomStatus" });

export const signalStatusSchema = z
  .object({
    name: z.string(),
    value: z.number().nullable().describe("Null unless health is ok."),
    limit: z.number(),
    unit: z.enum(["ratio", "number"]).describe("Show a ratio as a percentage."),
    health: z.enum([
      "ok",
      "pending",
      "empty",
      "notANumber",
      "stale",
      "manySeries",
      "partial",
      "failed",
    ]),
    problem,
    lastGoodAt: time.nullable(),
  })
  .meta({ id: "SignalStatus" });

const routeStatusSchema = z
  .object({
    name: z
      .string()
      .describe('Such as "POST /basket/*". "other paths" is the rest of the traffic.'),
    requestsPerSecond: z.number(),
    typicalMs: z.number().nullable().describe("The geometric mean of its fastest three quarters."),
    normalMs: z.number().describe("Its typical time without a queue."),
    cost: z.number().describe("The units of load in one request."),
    p99Ms: z.number().nullable(),
    targetMs: z.number().nullable().describe("Its own latencyP99, which may be relaxed."),
  })
  .meta({ id: "RouteStatus" });

export const envoyStatusSchema = z
  .object({
    instance: z.string(),
    reporting: z.boolean().describe("False once its share has expired. Listed for 5 more minutes."),
    uptimeMs: z.number(),
    demandPerSecond: z.number().describe("Gated requests that it received."),
    shedPerSecond: z.number(),
    sharePerSecond: z.number(),
    ...peer,
  })
  .meta({ id: "EnvoyStatus" });

export const polledCampaignSchema = z
  .object({
    name: z.string(),
    latest: campaignStatusSchema.nullable().describe("The sidecar's last answer."),
    lastSeenAt: time.nullable(),
    problem,
  })
  .meta({ id: "PolledCampaign" });

const polledServiceSchema = z
  .object({
    name: z.enum(["ledger", "reconcile"]),
    lastSeenAt: time.nullable(),
    problem: problem.describe("Why it does not answer, or null."),
    failingChecks: z.array(z.string()).describe("The checks of its /readyz that fail."),
  })
  .meta({ id: "PolledService" });

const webhookStatusSchema = z
  .object({
    name: z.string(),
    undelivered: z.int().describe("Alerts that it has yet to take."),
    problem: problem.describe("Why its secrets are unusable, or its last attempt failed, or null."),
  })
  .meta({ id: "WebhookStatus" });

/** `GET /v1/status` */
export const statusSchema = z
  .object({
    now: time,
    startedAt: time,
    configVersion: z.string().describe("The version in force."),
    configProblems: z
      .array(z.string())
      .default([])
      .describe("Why the latest edit of the config was rejected, each with its file and line."),
    mode,
    decision: z.object({
      at: time,
      admitPerSecond: z.number().describe("For all rooms together."),
      cause: z.enum(CAUSES),
      signal: z.string().nullable().describe("The signal that limits the rate, if one does."),
      reason: z.string(),
      loadUnitsPerSecond: z.number(),
      ceilingUnitsPerSecond: z.number().nullable(),
      brakeUnitsPerSecond: z.number().nullable().describe("Null while the brake is off."),
    }),
    latency: z.object({
      p99Ms: z.number().nullable(),
      hasTarget: z
        .boolean()
        .default(true)
        .describe("False while the config sets no targets.latencyP99."),
      targetMs: z
        .number()
        .describe(
          "The target in use, which may be relaxed. With none, a latency at which the brake sheds.",
        ),
      configuredTargetMs: z.number(),
      idleP99Ms: z.number().nullable().describe("Null without a target."),
      stretch: z.number().default(1).describe("How many times their normal time requests take."),
      health: z.enum(["ok", "noTraffic", "noReports"]),
    }),
    traffic: z
      .object({ core: z.number(), checkout: z.number(), browse: z.number(), shed: z.number() })
      .describe("Requests a second, over all Envoys."),
    routes: z.array(routeStatusSchema).default([]),
    signals: z.array(signalStatusSchema),
    rooms: z.array(roomStatusSchema),
    fleet: z.array(envoyStatusSchema),
    campaigns: z.array(polledCampaignSchema),
    services: z.array(polledServiceSchema).default([]),
    webhooks: z.array(webhookStatusSchema).optional(),
  })
  .meta({ id: "AdmitterStatus" });

export const HISTORY_SECONDS = 1800;

const historyPointSchema = z
  .object({
    atMs: z.int().describe("Unix time."),
    cause: z.enum(CAUSES),
    latencyP99Ms: z.number().nullable().describe("The P99 of that one second."),
    latencyTargetMs: z.number(),
    requestsPerSecond: z.number().nullable().describe("Null while no Envoy reports."),
    shedPerSecond: z.number().nullable(),
    signals: z.record(z.string(), z.number().nullable()),
    /** A room or campaign that did not answer is left out. */
    rooms: z.record(
      z.string(),
      roomStatusSchema.pick({
        waiting: true,
        admitPerSecond: true,
        arrivalsPerSecond: true,
        admittedPerSecond: true,
      }),
    ),
    campaigns: z.record(z.string(), z.object({ remaining: z.int() })),
  })
  .meta({ id: "HistoryPoint" });

/** `GET /v1/history?afterMs=`: one point a second, oldest first. */
export const historySchema = z
  .object({ points: z.array(historyPointSchema) })
  .meta({ id: "History" });

/** `GET /v1/whoami`, for any known token. */
export const whoamiSchema = z
  .object({ name: z.string(), roles: z.array(z.string()) })
  .meta({ id: "Caller" });

/** `PUT /v1/rooms/{room}/override`. DELETE ends it early. */
export const overrideRequestSchema = z
  .strictObject({
    admitPerSecond: z.number().nonnegative().max(100_000),
    forSeconds: z.int().min(1).max(86_400),
  })
  .meta({ id: "OverrideRequest" });

/** `PUT /v1/rooms/{room}/notice`. DELETE takes it down. */
export const noticeRequestSchema = z
  .strictObject({
    text: z.string().trim().min(1).max(MAX_NOTICE_LENGTH),
  })
  .meta({ id: "NoticeRequest" });

/** `POST /v1/rooms/{room}/end`. The body may be left out. */
export const endRequestSchema = z
  .strictObject({
    message: z.string().trim().max(MAX_NOTICE_LENGTH).nullish(),
  })
  .meta({ id: "EndRequest" });

export type Cause = (typeof CAUSES)[number];
export type Override = z.output<typeof overrideSchema>;
export type RoomStatus = z.output<typeof roomStatusSchema>;
export type SignalStatus = z.output<typeof signalStatusSchema>;
export type RouteStatus = z.output<typeof routeStatusSchema>;
export type EnvoyStatus = z.output<typeof envoyStatusSchema>;
export type PolledCampaign = z.output<typeof polledCampaignSchema>;
export type AdmitterStatus = z.output<typeof statusSchema>;
export type HistoryPoint = z.output<typeof historyPointSchema>;
export type WebhookStatus = z.output<typeof webhookStatusSchema>;
export type PolledService = z.output<typeof polledServiceSchema>;
