// The routes of the audit desk. The desk answers them, and the admitter passes them on to it.
import { createRoute } from "@hono/zod-openapi";
import { z } from "zod";
import {
  lineQuerySchema,
  lineSearchSchema,
  payoutDetailQuerySchema,
  payoutDetailSchema,
  payoutPageSchema,
  payoutQuerySchema,
} from "../contracts/messages/payouts.ts";
import {
  caseDetailSchema,
  casePageSchema,
  caseQuerySchema,
  resolutionSchema,
  runPageSchema,
  runSchema,
} from "../contracts/messages/reconcile.ts";
import {
  deskSummarySchema,
  previewRequestSchema,
  previewSchema,
  rejectionSchema,
  resolutionPageSchema,
  resolutionQuerySchema,
  resolutionRecordSchema,
  resolutionRequestSchema,
} from "../contracts/messages/resolutions.ts";
import { answers, jsonBody } from "./http/api.ts";

const id = z.coerce.number().int().min(1);
const params = z.object({ id });
const fileParams = params.extend({
  name: z.string().regex(/^\w[\w.-]*$/, "must be the name of one of the run's files"),
});
const resolutionAnswer = answers("The resolution as it is now.", resolutionRecordSchema);

export const DESK_ROUTES = {
  summary: createRoute({
    method: "get",
    path: "/v1/desk",
    operationId: "getDeskSummary",
    summary: "The desk's currencies, and what needs a second person's approval",
    responses: answers("The summary.", deskSummarySchema),
  }),
  cases: createRoute({
    method: "get",
    path: "/v1/cases",
    operationId: "listCases",
    summary: "The audit desk's cases, oldest first",
    request: { query: caseQuerySchema },
    responses: answers("A page of cases.", casePageSchema),
  }),
  case: createRoute({
    method: "get",
    path: "/v1/cases/{id}",
    operationId: "getCase",
    summary: "A case, with each side's records and its trail",
    request: { params },
    responses: answers("The case.", caseDetailSchema),
  }),
  resolveCase: createRoute({
    method: "post",
    path: "/v1/cases/{id}/resolution",
    operationId: "resolveCase",
    summary: "Resolve a case. The next run moves any money",
    request: { params, body: jsonBody(resolutionSchema) },
    responses: answers("The case, which stays open if it awaits approval.", caseDetailSchema),
  }),
  preview: createRoute({
    method: "post",
    path: "/v1/resolutions/preview",
    operationId: "previewResolution",
    summary: "What resolving these cases would do",
    request: { body: jsonBody(previewRequestSchema) },
    responses: answers("The count and the money. Nothing has changed.", previewSchema),
  }),
  resolve: createRoute({
    method: "post",
    path: "/v1/resolutions",
    operationId: "resolveCases",
    summary: "Resolve the cases of a preview, all or none",
    request: { body: jsonBody(resolutionRequestSchema) },
    responses: resolutionAnswer,
  }),
  resolutions: createRoute({
    method: "get",
    path: "/v1/resolutions",
    operationId: "listResolutions",
    summary: "Resolutions, newest first",
    request: { query: resolutionQuerySchema },
    responses: answers("A page of resolutions.", resolutionPageSchema),
  }),
  resolution: createRoute({
    method: "get",
    path: "/v1/resolutions/{id}",
    operationId: "getResolution",
    summary: "One resolution",
    request: { params },
    responses: resolutionAnswer,
  }),
  approve: createRoute({
    method: "post",
    path: "/v1/resolutions/{id}/approval",
    operationId: "approveResolution",
    summary: "Approve another person's resolution. The caller must be signed in",
    request: { params },
    responses: resolutionAnswer,
  }),
  reject: createRoute({
    method: "post",
    path: "/v1/resolutions/{id}/rejection",
    operationId: "rejectResolution",
    summary: "Reject a resolution that awaits approval, or withdraw your own",
    request: { params, body: jsonBody(rejectionSchema) },
    responses: resolutionAnswer,
  }),
  runs: createRoute({
    method: "get",
    path: "/v1/runs",
    operationId: "listRuns",
    summary: "The nightly runs, newest first",
    request: { query: z.object({ before: id.optional() }) },
    responses: answers("A page of runs.", runPageSchema),
  }),
  run: createRoute({
    method: "get",
    path: "/v1/runs/{id}",
    operationId: "getRun",
    summary: "What a run read, found and did",
    request: { params },
    responses: answers("The run.", runSchema),
  }),
  report: createRoute({
    method: "get",
    path: "/v1/runs/{id}/reports/{name}",
    operationId: "getRunReport",
    summary: "One of a run's reports",
    request: { params: fileParams },
    responses: { 200: { description: "The file, as HTML or CSV." } },
  }),
  payoutFile: createRoute({
    method: "get",
    path: "/v1/runs/{id}/payout-files/{name}",
    operationId: "getPayoutFile",
    summary: "One of a run's payout files",
    request: { params: fileParams },
    responses: { 200: { description: "The file, byte for byte." } },
  }),
  payouts: createRoute({
    method: "get",
    path: "/v1/payouts",
    operationId: "listPayouts",
    summary: "What each run paid each merchant, newest first",
    request: { query: payoutQuerySchema },
    responses: answers("A page of payouts.", payoutPageSchema),
  }),
  payout: createRoute({
    method: "get",
    path: "/v1/runs/{id}/payout",
    operationId: "getPayout",
    summary: "What a run paid one merchant, with a page of its sales and refunds",
    request: { params, query: payoutDetailQuerySchema },
    responses: answers("The payout.", payoutDetailSchema),
  }),
  payoutLines: createRoute({
    method: "get",
    path: "/v1/payout-lines",
    operationId: "searchPayoutLines",
    summary: "Find the payouts that hold a payment",
    request: { query: lineQuerySchema },
    responses: answers("The lines that were found.", lineSearchSchema),
  }),
};
