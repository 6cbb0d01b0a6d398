import { createRoute } from "@hono/zod-openapi";
import { z } from "zod";
import { SurgegateError } from "../../contracts/errors.ts";
import { releaseRequestSchema, releaseResultSchema } from "../../contracts/messages/campaign.ts";
import { id } from "../../contracts/messages/id.ts";
import type { ActionReporter } from "../../service/action-reporter.ts";
import { answers, type Api, createApi, jsonBody } from "../../service/http/api.ts";
import { Refusal } from "../../service/http/problem.ts";
import type { ServiceContext } from "../../service/service.ts";
import { lookUp } from "./books/booked-rewards.ts";
import { walletOf } from "./books/wallets.ts";
import { releaseStranded } from "./books/stranded.ts";
import type { SqlStore } from "./books/transaction.ts";
import { eventSchema, eventsAfter } from "./events/feed.ts";
import type { SyncJobs } from "./sync/sync-jobs.ts";

// PostgreSQL fails a query whose text holds NUL, which would be answered as an outage.
const campaignParams = z.object({
  id: z.string().refine((name) => !name.includes("\0"), { error: "expected a campaign's name" }),
});
const wholeNumber = z
  .string()
  .regex(/^\d{1,15}$/, { error: "expected a whole number" })
  .transform(Number);

const balanceSchema = z.object({ accrued: z.int(), credited: z.int() }).meta({ id: "Balance" });
const walletSchema = z.record(z.string(), balanceSchema).meta({ id: "Wallet" });
const eventPageSchema = z
  .object({ events: z.array(eventSchema), next: z.int() })
  .meta({ id: "EventPage" });
const lookupRequestSchema = z
  .object({ transactionSns: z.array(id).max(1000) })
  .meta({ id: "LookupRequest" });
const lookupResultSchema = z
  .object({ records: z.array(z.string().nullable()) })
  .meta({ id: "LookupResult" });
const activationSchema = z.object({ isBooked: z.boolean() }).meta({ id: "Activation" });

const REFUSALS: Record<string, [status: number, field: string]> = {
  unknown_campaign: [404, "id"],
  not_enough_stranded: [409, "amount"],
  id_reused: [409, "amount"],
};

export function ledgerApi(
  { auth, log }: ServiceContext,
  store: SqlStore,
  syncJobs: SyncJobs,
  actions: ActionReporter,
): Api {
  const api = createApi();

  async function orRefusal<Result>(query: Promise<Result>): Promise<Result> {
    try {
      return await query;
    } catch (error) {
      const refusal = error instanceof SurgegateError && REFUSALS[error.code];
      if (refusal) throw new Refusal(refusal[0], error.code, error.message, refusal[1]);
      log.error({ err: error }, "a query failed");
      throw new Refusal(503, "unavailable", "the database did not answer. Ask again.");
    }
  }

  const wallet = createRoute({
    method: "get",
    path: "/v1/wallets/{userId}",
    operationId: "getWallet",
    summary: "Read a user's rewards, net of refunds: accrued during the hold, then credited.",
    middleware: auth.allow("checkout", "operator", "finance"),
    request: { params: z.object({ userId: id }) },
    responses: answers("Balances by currency.", walletSchema),
  });
  api.openapi(wallet, async (c) => {
    return c.json(await orRefusal(walletOf(store.db, c.req.valid("param").userId)), 200);
  });

  const events = createRoute({
    method: "get",
    path: "/v1/events",
    operationId: "listEvents",
    summary: "Read events in order. Pass each page's next as after.",
    middleware: auth.allow("operator", "finance"),
    request: {
      query: z.object({
        after: wholeNumber.optional(),
        limit: wholeNumber.pipe(z.int().min(1).max(10_000)).optional().describe("Default: 1000."),
      }),
    },
    responses: answers("A page.", eventPageSchema),
  });
  api.openapi(events, async (c) => {
    const { after = 0, limit = 1000 } = c.req.valid("query");
    return c.json(await orRefusal(eventsAfter(store.db, after, limit)), 200);
  });

  const release = createRoute({
    method: "post",
    path: "/v1/campaigns/{id}/releases",
    operationId: "releaseStranded",
    summary: "Give stranded money back to the budget.",
    middleware: auth.allow("operator"),
    request: { params: campaignParams, body: jsonBody(releaseRequestSchema) },
    responses: answers("What was released and is left.", releaseResultSchema),
  });
  api.openapi(release, async (c) => {
    const request = {
      ...c.req.valid("json"),
      campaign: c.req.valid("param").id,
      by: c.get("caller").name,
    };
    const result = await orRefusal(releaseStranded(store, request, (done) => actions.report(done)));
    log.info({ action: "release", ...request, ...result }, "operator action");
    return c.json(result, 200);
  });

  const lookups = createRoute({
    method: "post",
    path: "/v1/campaigns/{id}/lookups",
    operationId: "lookUpRecords",
    summary: "For sidecars: the records of ids that Redis may have forgotten.",
    middleware: auth.allow("control"),
    request: {
      params: campaignParams,
      body: jsonBody(lookupRequestSchema),
    },
    responses: answers("In order.", lookupResultSchema),
  });
  api.openapi(lookups, async (c) => {
    const { transactionSns } = c.req.valid("json");
    const records = await orRefusal(lookUp(store.db, c.req.valid("param").id, transactionSns));
    return c.json({ records }, 200);
  });

  const activations = createRoute({
    method: "post",
    path: "/v1/campaigns/{id}/activations",
    operationId: "activateCampaign",
    summary: "For sidecars: make a campaign that has left the config able to take refunds.",
    middleware: auth.allow("control"),
    request: { params: campaignParams },
    responses: answers("Whether the books have it.", activationSchema),
  });
  api.openapi(activations, async (c) => {
    return c.json({ isBooked: await orRefusal(syncJobs.activate(c.req.valid("param").id)) }, 200);
  });

  return api;
}
