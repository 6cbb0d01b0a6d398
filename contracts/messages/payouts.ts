// What each merchant was paid, and for which sales. Money is an integer of the currency's minor unit.
import { z } from "zod";

const paging = {
  offset: z.coerce.number().int().min(0).default(0),
  limit: z.coerce.number().int().min(1).max(1000).default(100),
};
const searchText = z.string().trim().min(1).max(200);
const runNumber = z.coerce.number().int().min(1);

const payoutSchema = z
  .object({
    run: z.int(),
    day: z.string().nullable().describe("The day that the run reconciled."),
    merchantId: z.string(),
    currency: z.string(),
    payments: z.int().describe("The number of sales and refunds."),
    sales: z.int().describe("Sales, less refunds."),
    fee: z.int(),
    brought: z.int().describe("The balance that the merchant's previous payout carried."),
    amount: z.int().describe("What was transferred."),
    carried: z.int().describe("A debt if negative. Otherwise money that had no account to go to."),
  })
  .describe("sales - fee + brought = amount + carried.")
  .meta({ id: "Payout" });
export type PayoutSummary = z.output<typeof payoutSchema>;

export const payoutQuerySchema = z.object({
  merchant: searchText.optional().describe("Part of a merchant's id, in any letter case."),
  from: z.iso.date().optional(),
  to: z.iso.date().optional(),
  run: runNumber.optional(),
  ...paging,
});
export type PayoutQuery = z.output<typeof payoutQuerySchema>;

export const payoutPageSchema = z
  .object({ payouts: z.array(payoutSchema), total: z.int() })
  .meta({ id: "PayoutPage" });
export type PayoutPage = z.output<typeof payoutPageSchema>;

const lineSchema = z
  .object({
    run: z.int(),
    transactionSn: z.string(),
    merchantId: z.string(),
    day: z.string().describe("The day of the sale or refund."),
    currency: z.string(),
    amount: z.int().describe("Negative for a refund, or for an earlier payout that is taken back."),
    caseIds: z.array(z.int()).describe("The payment's cases."),
  })
  .meta({ id: "PayoutLine" });
export type PayoutLine = z.output<typeof lineSchema>;

export const payoutDetailQuerySchema = z.object({
  merchant: z.string().min(1),
  currency: z.string().min(1),
  search: searchText.optional().describe("Only lines with this in their id, in any letter case."),
  ...paging,
});
export type PayoutDetailQuery = z.output<typeof payoutDetailQuerySchema>;

const tally = z.object({ count: z.int(), sum: z.int() });

export const payoutDetailSchema = payoutSchema
  .extend({
    previousRun: z.int().nullable().describe("The run of the merchant's payout before this one."),
    nextRun: z.int().nullable(),
    files: z.array(z.string()).describe("The run's payout files, which cover every merchant."),
    breakdown: z
      .object({ sales: tally, refunds: tally, lines: z.array(lineSchema), total: z.int() })
      .nullable()
      .describe("Null if the run's list of sales is gone, and the lake cannot give it."),
  })
  .meta({ id: "PayoutDetail" });
export type PayoutDetail = z.output<typeof payoutDetailSchema>;

export const lineQuerySchema = z.object({
  search: searchText.describe("Part of a payment's id, in any letter case."),
  before: runNumber.optional().describe("Search only runs before this one."),
});
export type LineQuery = z.output<typeof lineQuerySchema>;

export const lineSearchSchema = z
  .object({
    lines: z.array(lineSchema.extend({ runDay: z.string() })).describe("The newest run's first."),
    hasMoreMatches: z.boolean().describe("Too many lines of one run match, so some are left out."),
    unsearchedRuns: z.array(z.int()).describe("Runs whose list of sales is gone."),
    next: z.int().nullable().describe("Pass as ?before= to search the older runs."),
  })
  .meta({ id: "PayoutLineSearch" });
export type LineSearch = z.output<typeof lineSearchSchema>;
