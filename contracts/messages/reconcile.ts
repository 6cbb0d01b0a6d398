// The audit desk's API. Money is an integer of the currency's minor unit; days are `YYYY-MM-DD`.
import { z } from "zod";

export const CASE_CLASSES = [
  "amount_mismatch",
  "merchant_mismatch",
  "status_mismatch",
  "fee_mismatch",
  "duplicate",
  "excess_refund",
  "unacknowledged",
  "reversal_held",
  "late_acknowledgement",
  "late_match",
  "unknown_sale",
  "unknown_bank_line",
  "missing_settlement",
  "deposit_mismatch",
  "missing_deposit",
  "cashback_mismatch",
  "reward_not_returned",
  "reward_without_payment",
  "lost_grant",
  "refused_file",
  "missing_file",
  "balance_gap",
  "no_payout_account",
  "withheld_payout",
] as const;
const caseClassSchema = z.enum(CASE_CLASSES);
export type CaseClass = z.output<typeof caseClassSchema>;

export const decisionSchema = z
  .enum(["pay", "reverse", "dismiss"])
  .describe("pay: the merchant. reverse: credit the customer. dismiss: move no money.");
export type Decision = z.output<typeof decisionSchema>;

const caseStatusSchema = z
  .enum(["open", "resolved", "cleared"])
  .describe("resolved: by a person. cleared: by a later run.");

const caseSchema = z
  .object({
    id: z.int(),
    class: caseClassSchema,
    status: caseStatusSchema,
    subject: z.string().describe("The transaction, batch, file or account that the case is about."),
    summary: z.string(),
    day: z.string(),
    merchantId: z.string().nullable(),
    amount: z.int().nullable(),
    currency: z.string(),
    openedAt: z.string(),
    decisions: z.array(decisionSchema).describe("What it may be resolved with."),
    awaitsResolution: z
      .int()
      .nullable()
      .describe("The resolution of it that a second person has yet to approve."),
  })
  .meta({ id: "Case" });
export type Case = z.output<typeof caseSchema>;

const evidenceSchema = z
  .object({
    side: z.enum(["platform", "bank", "merchant"]),
    file: z.string(),
    line: z.int(),
    reference: z.string(),
    at: z.string().describe("The day, with the time if the file gives one, in reconcile.timeZone."),
    amount: z.int(),
    fee: z.int().nullable(),
    currency: z.string(),
    status: z.string(),
    merchantId: z.string().nullable(),
    note: z.string().nullable(),
  })
  .meta({ id: "Evidence" });
export type Evidence = z.output<typeof evidenceSchema>;

const trailEntrySchema = z
  .object({
    at: z.string(),
    actor: z.string(),
    action: z.enum([
      "opened",
      "resolved",
      "cleared",
      "carried_out",
      "lapsed",
      "proposed",
      "approved",
      "rejected",
      "withdrawn",
    ]),
    decision: decisionSchema.nullable(),
    amount: z.int().nullable().describe("The sum that was decided, or that a run paid out."),
    reason: z.string(),
  })
  .meta({ id: "TrailEntry" });
export type TrailEntry = z.output<typeof trailEntrySchema>;

/** `GET /v1/cases/{id}`, and the answer to `POST /v1/cases/{id}/resolution`. */
export const caseDetailSchema = caseSchema
  .extend({
    advice: z.string(),
    evidence: z.array(evidenceSchema),
    trail: z.array(trailEntrySchema),
    history: z
      .array(trailEntrySchema.extend({ caseId: z.int(), currency: z.string() }))
      .describe("What was decided and done in the other cases of the same payment, oldest first."),
    paid: z
      .int()
      .nullable()
      .describe(
        "What runs have paid out for this sale or refund, before fees. Null for other cases.",
      ),
    takesAmount: z.boolean().describe("Whether pay may be given an amount."),
    needsOverride: z
      .boolean()
      .describe("A case of this payment was dismissed, so pay and reverse need override."),
  })
  .meta({ id: "CaseDetail" });
export type CaseDetail = z.output<typeof caseDetailSchema>;

const searchText = z.string().trim().min(1).max(200);
const amountSize = z.coerce.number().int().min(0);

export const caseFilterSchema = z.object({
  status: z.enum([...caseStatusSchema.options, "all"]).default("open"),
  class: caseClassSchema.optional(),
  subject: z.string().optional().describe("The exact subject."),
  search: searchText
    .optional()
    .describe("Part of the subject or of a record's id, in any letter case."),
  merchant: searchText.optional().describe("A merchant's whole id, in any letter case."),
  from: z.iso.date().optional().describe("The first day."),
  to: z.iso.date().optional().describe("The last day."),
  currency: z.string().optional(),
  minAmount: amountSize.optional().describe("A refund counts by its size."),
  maxAmount: amountSize.optional(),
  resolution: z.coerce.number().int().min(1).optional().describe("The cases of this resolution."),
});
export type CaseFilter = z.output<typeof caseFilterSchema>;

/** The query of `GET /v1/cases`. */
export const caseQuerySchema = caseFilterSchema.extend({
  after: z.coerce.number().int().min(0).default(0),
  offset: z.coerce.number().int().min(0).optional().describe("How many cases to skip."),
  limit: z.coerce.number().int().min(1).max(1000).default(100),
});
export type CaseQuery = z.output<typeof caseQuerySchema>;

export const casePageSchema = z
  .object({
    cases: z.array(caseSchema),
    total: z.int(),
    next: z.int().nullable().describe("Pass as ?after= for the next page."),
  })
  .meta({ id: "CasePage" });
export type CasePage = z.output<typeof casePageSchema>;

export const resolutionSchema = z
  .strictObject({
    decision: decisionSchema,
    reason: z.string().trim().min(1, "give a reason").max(2000),
    amount: z
      .int()
      .optional()
      .describe("With pay: all that the merchant is due for it, if not the platform's amount."),
    override: z
      .boolean()
      .optional()
      .describe(
        "Move money although the payment may be settled already, by hand or under another id.",
      ),
  })
  .meta({ id: "CaseResolutionRequest" });
export type Resolution = z.output<typeof resolutionSchema>;

export const sumsSchema = z.record(z.string(), z.int()).describe("By currency.");
const tally = z.object({ count: z.int(), sums: sumsSchema });

const fileOutcomeSchema = z.object({
  source: z.string(),
  file: z.string(),
  outcome: z.enum(["read", "resent", "refused"]),
  records: z.int(),
  cause: z.string().optional(),
});
export type FileOutcome = z.output<typeof fileOutcomeSchema>;

const campaignCostSchema = z.object({
  campaign: z.string(),
  currency: z.string(),
  rewardsChecked: z.int().describe("Rewards on payments of this day."),
  costOfDay: z.int().describe("Those rewards, less what was taken back."),
  budget: z.int(),
  granted: z.int(),
  stranded: z.int(),
  remaining: z.int(),
});
export type CampaignCost = z.output<typeof campaignCostSchema>;

/** `GET /v1/runs/{id}`, and what `surgegate reconcile --json` prints for each night. */
export const runSchema = z
  .object({
    id: z.int(),
    day: z.string(),
    dryRun: z.boolean(),
    engine: z.enum(["duckdb", "spark"]),
    startedAt: z.string(),
    seconds: z.object({ reading: z.number(), matching: z.number(), total: z.number() }),
    files: z.array(fileOutcomeSchema),
    classes: z.record(z.string(), tally).describe("What was reconciled, by class."),
    payout: tally.extend({
      payments: z.int(),
      files: z.array(z.string()).describe("Names for GET /v1/runs/{id}/payout-files/{name}."),
    }),
    reversals: tally,
    lostGrants: tally.describe("Lost grants found. One that cannot be paid becomes a case."),
    cases: z.object({ opened: z.int(), cleared: z.int(), open: z.int() }),
    findings: z
      .array(z.object({ class: z.string(), subject: z.string(), summary: z.string() }))
      .describe("The first 1,000 reversals and new cases. The CSV reports hold all."),
    campaigns: z.array(campaignCostSchema),
    reports: z.array(z.string()).describe("Names for GET /v1/runs/{id}/reports/{name}."),
  })
  .meta({ id: "Run" });
export type Run = z.output<typeof runSchema>;

/** `GET /v1/runs`: the newest first, each without its `files` and `findings`. */
export const runPageSchema = z
  .object({
    runs: z.array(runSchema.omit({ files: true, findings: true })),
    next: z.int().nullable().describe("Pass as ?before= for the next page."),
    running: z.string().nullable().describe("What the scheduler's run is doing, if there is one."),
    lastError: z.string().nullable().describe("Why the last attempt failed."),
    nextRunAt: z.string().nullable(),
  })
  .meta({ id: "RunPage" });
export type RunPage = z.output<typeof runPageSchema>;
