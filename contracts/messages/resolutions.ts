// Deciding cases at the audit desk, one or many at a time, and a second person's approval.
import { z } from "zod";
import { caseFilterSchema, decisionSchema, resolutionSchema, sumsSchema } from "./reconcile.ts";

/** As many as fit in a request's body. A filter may match more. */
const MAX_CASE_IDS = 5000;

const selectionSchema = z
  .union(
    [z.array(z.int().min(1)).min(1).max(MAX_CASE_IDS), z.strictObject(caseFilterSchema.shape)],
    {
      error: `must be 1 to ${MAX_CASE_IDS} case numbers, or a filter as GET /v1/cases takes it`,
    },
  )
  .describe("Case numbers, or a filter. A filter selects only open cases.");
export type Selection = z.output<typeof selectionSchema>;

const effectSchema = z
  .object({
    paid: sumsSchema.describe("Goes to merchants, before the platform's fee."),
    recovered: sumsSchema.describe("Is taken from merchants' next payouts."),
    credited: sumsSchema.describe("Goes back to customers."),
    released: sumsSchema.describe("Held payments that are paid out if nothing else holds them."),
    unpaid: sumsSchema.describe("Stays unpaid."),
    uncharged: sumsSchema.describe("Refunds and overpayments that merchants are not charged."),
    uncorrected: sumsSchema.describe("Other amounts, which stay as they are."),
  })
  .describe("What a decision does with money, by currency.");
export type Effect = z.output<typeof effectSchema>;

/** `POST /v1/resolutions/preview`. It changes nothing. */
export const previewRequestSchema = resolutionSchema
  .omit({ reason: true })
  .extend({ cases: selectionSchema })
  .meta({ id: "PreviewRequest" });
export type PreviewRequest = z.output<typeof previewRequestSchema>;

export const previewSchema = z
  .object({
    count: z.int().describe("The cases that would be resolved."),
    effect: effectSchema,
    leftOut: z.object({
      count: z.int(),
      first: z.array(z.object({ id: z.int(), why: z.string() })).describe("Up to 20 of them."),
    }),
    approvalRule: z
      .string()
      .nullable()
      .describe("Why a second person must approve it, if one must."),
    warning: z.string().nullable().describe("What to check first, if money could move twice."),
    version: z.string().describe("Stands for exactly these cases, as they are now."),
  })
  .meta({ id: "Preview" });
export type Preview = z.output<typeof previewSchema>;

const requestId = z.string().regex(/^[\w-]{16,64}$/, "must be 16 to 64 letters, digits, - and _");

/** `POST /v1/resolutions`. */
export const resolutionRequestSchema = resolutionSchema
  .extend({
    cases: selectionSchema,
    version: z
      .string()
      .max(100)
      .describe("The preview's. If the cases have changed, it is refused."),
    requestId: requestId.describe("A random id. Sending it again returns the first answer."),
  })
  .meta({ id: "ResolutionRequest" });
export type ResolutionRequest = z.output<typeof resolutionRequestSchema>;

const statusSchema = z.enum(["awaiting_approval", "recorded", "rejected", "withdrawn", "lapsed"]);

export const resolutionRecordSchema = z
  .object({
    id: z.int(),
    status: statusSchema,
    decision: decisionSchema,
    reason: z.string(),
    override: z.boolean(),
    count: z.int(),
    effect: effectSchema,
    by: z.string(),
    at: z.string(),
    isYours: z.boolean().describe("The caller is the person who decided, under whatever name."),
    review: z
      .object({ by: z.string(), at: z.string(), reason: z.string().nullable() })
      .nullable()
      .describe("Who approved, rejected or withdrew it, or why it lapsed."),
  })
  .meta({ id: "Resolution" });
export type ResolutionRecord = z.output<typeof resolutionRecordSchema>;

export const resolutionQuerySchema = z.object({
  status: statusSchema.optional(),
  requestId: requestId.optional(),
  offset: z.coerce.number().int().min(0).default(0),
  limit: z.coerce.number().int().min(1).max(1000).default(100),
});
export type ResolutionQuery = z.output<typeof resolutionQuerySchema>;

export const resolutionPageSchema = z
  .object({
    resolutions: z.array(resolutionRecordSchema),
    total: z.int(),
  })
  .meta({ id: "ResolutionPage" });
export type ResolutionPage = z.output<typeof resolutionPageSchema>;

export const rejectionSchema = resolutionSchema
  .pick({ reason: true })
  .meta({ id: "RejectionRequest" });

/** `GET /v1/desk`. */
export const deskSummarySchema = z
  .object({
    currencies: z.array(z.string()).describe("The books' currency, and then any other of a case."),
    secondApprovalAbove: sumsSchema.nullable(),
    awaitingApproval: z.int(),
  })
  .meta({ id: "DeskSummary" });
export type DeskSummary = z.output<typeof deskSummarySchema>;
