// The files and queries that reconciliation reads.
import { z } from "zod";
import { isCurrency } from "../currencies.ts";
import { currencyCode, notACurrency } from "./currency.ts";
import { timeZone } from "./values.ts";

/** What a column of a mapped file or a query can mean. */
export const FIELDS = [
  "transactionSn",
  "refundOf",
  "serial",
  "bankReference",
  "batch",
  "entryId",
  "merchantId",
  "userId",
  "amount",
  "credit",
  "debit",
  "fee",
  "currency",
  "paidAt",
  "time",
  "timeZone",
  "status",
  "kind",
  "method",
  "campaign",
  "rewardOutcome",
  "rewardAmount",
  "note",
] as const;
export type Field = (typeof FIELDS)[number];

/** The fields that hold money, which may be the sum of several columns. */
export const MONEY_FIELDS: readonly string[] = ["amount", "credit", "debit", "fee", "rewardAmount"];

function accepts(make: (text: string) => unknown): (text: string) => boolean {
  return (text) => {
    try {
      make(text);
      return true;
    } catch {
      return false;
    }
  };
}

export const encoding = z
  .string()
  .transform((label) => (/^cp932$/i.test(label) ? "shift_jis" : label))
  .refine(
    accepts((label) => new TextDecoder(label)),
    { error: "expected an encoding, such as utf-8, shift_jis or utf-16le" },
  )
  .prefault("utf-8");

const pattern = z.string().refine(
  accepts((source) => new RegExp(source, "u")),
  { error: "expected a regular expression" },
);

const word = z.union([z.string(), z.int().transform(String)]);
const words = z.union([z.array(word), word.transform((one) => [one])]);

const span = z
  .string()
  .regex(/^\d+\+[1-9]\d*$/, { error: "expected offset+width in bytes from 0, such as 19+10" })
  .transform((text) => {
    const [offset = 0, width = 0] = text.split("+").map(Number);
    return { offset, width };
  });

const side = z.enum(["platform", "bank", "merchant"]).describe("Whose records these are.");

const files = z
  .string()
  .min(1)
  .describe("A glob, relative to this file. {day} and {merchant} stand for parts of the path.");

const mapping = {
  side,
  timeZone: timeZone.optional().describe("For times with no offset. Default: reconcile's."),
  currency: currencyCode.optional().describe("For rows with no currency. Default: reconcile's."),
  amountsIn: z.enum(["major", "minor"]).default("major").describe("minor: 1250 means 12.50."),
  decimalMark: z.enum([".", ","]).optional().describe("Decides whether 1.200 is 1.2 or 1200."),
  dateOrder: z.enum(["ymd", "dmy", "mdy"]).optional().describe("Decides how 05/03/2026 is read."),
  defaults: z
    .partialRecord(z.enum(FIELDS), word)
    .superRefine(({ currency }, context) => {
      // This default replaces a cell's value, and cells are accepted in either letter case.
      const code = currency?.trim().toUpperCase();
      if (code === undefined || isCurrency(code)) return;
      context.addIssue({ code: "custom", path: ["currency"], message: notACurrency(code) });
    })
    .default({})
    .describe("The value of a field whose column is absent or empty."),
  statuses: z
    .partialRecord(z.enum(["completed", "pending", "failed"]), words)
    .default({})
    .describe("Extra words that the file uses for each status."),
  kinds: z
    .partialRecord(z.enum(["sale", "refund"]), words)
    .default({})
    .describe("Extra words that the file uses for a sale and for a refund."),
  only: z
    .record(z.string(), words)
    .default({})
    .describe("Keeps the rows that have one of these values under each header."),
  itemRows: z
    .boolean()
    .default(false)
    .describe("Rows of one file that share an id and a sign are one sale or refund."),
};

const sumOfColumns = z.strictObject({
  sum: z
    .array(word)
    .min(1)
    .refine((names) => new Set(names).size === names.length, { error: "a header is given twice" })
    .describe("The headers of the columns to add up."),
});

const columns = z
  .partialRecord(
    z.enum(FIELDS),
    z.union([words, sumOfColumns], {
      error: "expected a header, a list of other names for it, or { sum: [HEADER, HEADER] }",
    }),
  )
  .superRefine((given, context) => {
    for (const [field, headers] of Object.entries(given)) {
      if (Array.isArray(headers) || MONEY_FIELDS.includes(field)) continue;
      const message = `only ${MONEY_FIELDS.join(", ")} can be a sum`;
      context.addIssue({ code: "custom", path: [field], message });
    }
  })
  .default({})
  .describe(
    "Each field's header, a list of which a file has one, or { sum: [...] }. Default: the field's own name.",
  );

const mappedFile = {
  ...mapping,
  files,
  encoding: encoding.describe("The encoding of the files."),
  complete: z
    .enum(["byControls", "onArrival"])
    .default("byControls")
    .describe("What shows that a journal is whole: its control totals, or its arrival alone."),
};

const bankFile = {
  side: z.literal("bank").default("bank").describe("Always bank."),
  files,
  reference: pattern
    .optional()
    .describe("Finds the payment's or batch's id in a line's texts: the first group, or all."),
  ignore: pattern.optional().describe("Lines whose text matches are not reconciled."),
};

export const sourceSchema = z.discriminatedUnion(
  "format",
  [
    z.strictObject({
      format: z
        .enum(["csv", "paypay"])
        .describe("A CSV or .xlsx file, or PayPay's merchant export."),
      ...mappedFile,
      columns,
      totalsRow: z
        .string()
        .optional()
        .describe("The first cell of a last row, required, that sums the amounts."),
    }),
    z.strictObject({
      format: z
        .enum(["stripe", "adyen"])
        .describe("Stripe's payout reconciliation report, or Adyen's settlement details report."),
      side: bankFile.side,
      files,
      encoding: mappedFile.encoding,
      timeZone: mapping.timeZone.describe("The report's zone, where its rows do not give one."),
      decimalMark: mapping.decimalMark,
      dateOrder: mapping.dateOrder,
      only: mapping.only,
      batchName: z
        .string()
        .includes("{number}", { error: "must have {number} in it" })
        .default("{number}")
        .describe("What the bank's statement calls a batch. Adyen's may also have {account}."),
      columns: z
        .partialRecord(z.enum(["transactionSn", "batch"]), words)
        .default({})
        .describe("Another column for the payment's id, or for the deposit's name."),
    }),
    z.strictObject({
      format: z.literal("fixed").describe("Fixed-width records."),
      ...mappedFile,
      columns: z.partialRecord(z.enum(FIELDS), span).describe("Each field's offset+width."),
      recordLength: z.int().min(1).max(65_536).describe("In bytes, without the line end."),
      dataPrefix: word.default("").describe("What a data record starts with."),
      skipPrefixes: words.default([]).describe("What headers and end records start with."),
      trailer: z
        .strictObject({
          prefix: word.describe("What the trailer record starts with."),
          count: span.optional().describe("The offset+width of its record count."),
          total: span.optional().describe("The offset+width of its total, in minor units."),
        })
        .optional()
        .describe("The record with the control totals. A file without it counts as truncated."),
    }),
    z.strictObject({
      format: z.literal("sql").describe("A query on the database at SURGEGATE_PAYMENTS_URL."),
      ...mapping,
      side: z.literal("platform").default("platform").describe("Always platform."),
      columns,
      query: z
        .string()
        .refine((text) => text.includes(":from") && text.includes(":to"), {
          error: "the query must select by time: WHERE paid_at >= :from AND paid_at < :to",
        })
        .describe("A SELECT of the payments from :from up to :to."),
    }),
    z.strictObject({
      format: z.literal("zengin").describe("Zengin types 01, 03, 21 and 91."),
      ...bankFile,
      layout: z.enum(["A", "B"]).optional().describe("The layout of type 01. Default: detected."),
    }),
    z.strictObject({
      format: z.literal("camt").describe("ISO 20022 camt.052, 053 and 054."),
      ...bankFile,
    }),
  ],
  { error: "format must be csv, paypay, stripe, adyen, fixed, sql, zengin or camt" },
);

export type Source = z.output<typeof sourceSchema>;
export type SourceOf<Format extends Source["format"]> = Source & { format: Format };
export type Side = Source["side"];
