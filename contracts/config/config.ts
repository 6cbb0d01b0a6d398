import { z } from "zod";
import { alertsSchema } from "./alerts.ts";
import { campaignSchema } from "./campaigns.ts";
import { consoleSchema } from "./console.ts";
import { edgeSchema } from "./edge.ts";
import { filterSchema, limitsSchema } from "./limits.ts";
import { reconcileSchema } from "./reconcile.ts";
import { roomSchema } from "./rooms.ts";
import { routeSchema } from "./routes.ts";
import { databaseSchema, kafkaSchema, redisSchema } from "./stores.ts";
import { targetsSchema } from "./targets.ts";
import { httpUrl, mode, name, origin } from "./values.ts";

const service = z.strictObject({ url: httpUrl.describe("Where the other parts reach it.") });

/** The whole of `surgegate.yaml`. Rules that span sections are in `cross-section.ts`. */
export const configSchema = z.strictObject({
  version: z.literal(1).default(1).describe("The format of this file."),
  editedBy: z
    .string()
    .trim()
    .min(1)
    .max(200)
    .optional()
    .describe("Who made the latest edit. Activity shows it with a change of budget."),
  backend: origin.optional().describe("The server behind Envoy. Absent: up starts the demo shop."),
  edge: edgeSchema.prefault({}).describe("The Worker."),
  admitter: service.optional().describe("The admitter."),
  console: consoleSchema.prefault({}).describe("The console."),
  sidecar: service.optional().describe("The budget sidecar."),
  ledger: service.optional().describe("The ledger."),
  mode: mode.default("enforce").describe("shadow: decide and count, but refuse nobody."),
  routes: z
    .array(routeSchema)
    .max(200)
    .default([])
    .describe("Which requests wait. The first match wins."),
  rooms: z.record(name, roomSchema).default({}).describe("Waiting rooms, by name."),
  targets: targetsSchema.prefault({}).describe("The backend's health targets."),
  limits: limitsSchema.prefault({}).describe("The filter's request rate limits."),
  filter: filterSchema.prefault({}).describe("The filter in Envoy."),
  campaigns: z.record(name, campaignSchema).default({}).describe("Campaigns, by name."),
  redis: redisSchema.optional().describe("The Redis for budgets. Absent: up starts one."),
  database: databaseSchema.optional().describe("The ledger's database. Absent: SQLite."),
  kafka: kafkaSchema.optional().describe("Where events are published."),
  alerts: alertsSchema.optional().describe("Where the admitter sends alerts."),
  reconcile: reconcileSchema.optional().describe("Nightly reconciliation."),
});

export type Config = z.output<typeof configSchema>;
export type ConfigInput = z.input<typeof configSchema>;
