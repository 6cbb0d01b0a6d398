// The report of an event, which the admitter builds from its history.
import { z } from "zod";
import { timeZone } from "../config/values.ts";
import { actionSchema } from "./actions.ts";

export const HISTORY_DAYS = 30;

const time = z.iso.datetime({ offset: true });

/** The query of `GET /v1/report`, and of `/v1/report.html` and `/v1/report.csv`. */
export const reportQuerySchema = z.object({
  from: time.optional().describe("Default: 24 hours before the end."),
  to: time.optional().describe("Default: the end of the history."),
  room: z.string().optional().describe("Leave the other rooms out."),
  timeZone: timeZone.default("UTC").describe("The zone of the times in the HTML and the CSV."),
});

const lineFigures = {
  joined: z.int().describe("Tickets issued."),
  admitted: z.int().describe("Tickets exchanged for a pass."),
  abandoned: z.int().describe("Tickets that lapsed, or that a reset or the end voided."),
  peakWaiting: z.int(),
  waitSeconds: z
    .object({ p50: z.number(), p90: z.number(), p99: z.number() })
    .nullable()
    .describe("Of the tickets admitted, to within 5% or a second. Null if there were none."),
};

const roomFiguresSchema = z.object({
  ...lineFigures,
  walkedIn: z.int().describe("Visitors let in at once, because nobody was waiting."),
  bypassed: z.int(),
  arrivalsPerSecond: z.number().nullable(),
  admittedPerSecond: z.number().nullable(),
  admitPerSecond: z.number().nullable().describe("The mean of the rate allowed."),
  causes: z
    .array(
      z.object({
        cause: z.string(),
        seconds: z.number(),
        admitPerSecond: z.number().nullable().describe("Null while the room did not answer."),
        reason: z.string().describe("The last reason given with this cause."),
      }),
    )
    .describe("What held the rate, the longest first."),
  lanes: z.record(z.string(), z.object(lineFigures)),
});

const figuresSchema = z.object({
  atMs: z.number(),
  untilMs: z.number(),
  rooms: z.record(z.string(), roomFiguresSchema),
  backend: z.object({
    forwarded: z.int(),
    shed: z.int(),
    forwardedPerSecond: z.number().nullable().describe("Null if no Envoy reported."),
    shedPerSecond: z.number().nullable(),
    meanP99Ms: z.number().nullable().describe("The mean of each second's P99."),
    worstP99Ms: z.number().nullable(),
    targetMs: z.number().nullable(),
    secondsWithTarget: z.number().describe("Those in which requests ended, and a target was set."),
    secondsOverTarget: z.number(),
  }),
  campaigns: z.record(
    z.string(),
    z.object({
      currency: z.string(),
      spent: z.int().describe("Granted in this time, net of refunds."),
      spentPerSecond: z.number(),
      budget: z.int().describe("This and the rest are as of the end."),
      remaining: z.int(),
      stranded: z.int(),
      state: z.string(),
    }),
  ),
});

export const eventReportSchema = z
  .object({
    stepSeconds: z.int(),
    total: figuresSchema.describe("From the first to the last record in the period."),
    steps: z.array(figuresSchema).describe("Oldest first. Time without records has no step."),
    unrecordedSeconds: z.int().describe("How long the admitter was down."),
    actions: z.array(actionSchema).describe("Oldest first."),
  })
  .meta({ id: "EventReport" });

export type ReportQuery = z.output<typeof reportQuerySchema>;
export type Figures = z.output<typeof figuresSchema>;
export type RoomFigures = z.output<typeof roomFiguresSchema>;
export type LaneFigures = RoomFigures["lanes"][string];
export type EventReport = z.output<typeof eventReportSchema>;
