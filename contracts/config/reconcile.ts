import { z } from "zod";
import { currencyCode } from "./currency.ts";
import { bankName } from "../bank-names.ts";
import { whenWellFormed } from "./cross-field.ts";
import { encoding, sourceSchema } from "./reconcile-sources.ts";
import {
  duration,
  durationBetween,
  httpUrl,
  name,
  partsPerMillion,
  quantity,
  timeZone,
} from "./values.ts";

const DAY_MS = 86_400_000;

const count = quantity.pipe(z.int().nonnegative());

const days = duration
  .refine((ms) => ms % DAY_MS === 0, { error: "expected whole days, such as 3d" })
  .transform((ms) => ms / DAY_MS);

function digits(length: number): z.ZodType<string, string> {
  const error = `expected ${length} digits in quotes, such as "${"1".padStart(length, "0")}"`;
  return z.string({ error }).regex(new RegExp(`^\\d{${length}}$`), { error });
}

const clientName = z.string().refine((text) => bankName(text, 40) !== undefined, {
  error: "a bank takes only kana, capitals, digits and ( ) - .",
});

const methodSchema = z
  .strictObject({
    bank: z
      .union([z.boolean(), name])
      .default(true)
      .describe("false: it moves no bank money. A name: the source that shows its money."),
    settlesWithin: days.prefault("5d").describe("How long its money may take to reach the bank."),
    fee: partsPerMillion.prefault("0%").describe("What the acquirer keeps of each payment."),
    feeRounding: z
      .enum(["down", "nearest", "up"])
      .default("down")
      .describe("How a fee is rounded."),
    feeOnRefund: z
      .enum(["kept", "returned"])
      .default("kept")
      .describe("Whether the acquirer keeps its fee when a payment is refunded."),
    depositFee: count.prefault(0).describe("Taken from each deposit, in minor units."),
  })
  .transform(({ settlesWithin, fee, ...rest }) => ({
    ...rest,
    settlesWithinDays: settlesWithin,
    feePpm: fee,
  }));

const lakeSchema = z
  .strictObject({
    folder: z.string().optional().describe("A folder, encrypted with SURGEGATE_LAKE_KEY."),
    s3: z
      .strictObject({
        bucket: z.string().min(1).describe("An existing bucket."),
        prefix: z.string().default("surgegate").describe("The key prefix in the bucket."),
        region: z.string().default("ap-northeast-1").describe("The bucket's region."),
        endpoint: httpUrl.optional().describe("For a server other than AWS."),
        kmsKeyId: z.string().optional().describe("Encrypts with this KMS key, not with S3's own."),
      })
      .optional()
      .describe("An S3 bucket. If the server cannot encrypt, SURGEGATE_LAKE_KEY does."),
  })
  .refine((lake) => lake.folder === undefined || lake.s3 === undefined, {
    error: "give either folder or s3",
  });

const payoutsSchema = z
  .strictObject({
    folder: z.string().optional().describe("Where they are written. Default: the data folder."),
    fee: partsPerMillion.prefault("0%").describe("What the platform keeps of a payout."),
    zengin: z
      .strictObject({
        accounts: z.string().describe("A CSV file of the merchants' bank accounts."),
        encoding: encoding.describe("The encoding of the accounts file."),
        clientCode: digits(10).describe("The client code that your bank assigned."),
        clientName: clientName.describe("The payer's name, in kana or capitals."),
        bank: digits(4).describe("The paying account's bank code."),
        branch: digits(3).describe("The paying account's branch code."),
        accountType: z
          .enum(["ordinary", "current"])
          .default("ordinary")
          .describe("The account's type."),
        account: digits(7).describe("The paying account's number."),
      })
      .optional()
      .describe("Also writes yen payouts as a Zengin type 21 file."),
  })
  .transform(({ fee, ...rest }) => ({ ...rest, feePpm: fee }));

export const reconcileSchema = z
  .strictObject({
    url: httpUrl.optional().describe("Where the other parts reach the audit desk."),
    currency: currencyCode.default("JPY").describe("The currency of the books and of maxSum."),
    timeZone: timeZone.default("Asia/Tokyo").describe("Where business days begin and end."),
    at: z
      .string()
      .regex(/^(([01]?\d|2[0-3]):[0-5]\d|never)$/, { error: 'expected "02:00" or never' })
      .default("02:00")
      .describe("When the service reconciles the previous day. never: you run it from cron."),
    firstDay: z.iso
      .date({ error: "expected a day, such as 2026-12-01" })
      .optional()
      .describe("Sales before this day are neither paid out nor reversed."),
    sources: z.record(name, sourceSchema).default({}).describe("The files and queries to read."),
    methods: z
      .record(z.string(), methodSchema)
      .default({})
      .describe("How each payment method settles. wallet moves no bank money; any other does."),
    journalWithin: days.prefault("2d").describe("How long a journal or export may take to come."),
    clockSkew: durationBetween("0s", "1d")
      .prefault("15m")
      .describe("How far a till's time for a sale may be from the platform's."),
    lookBack: days.prefault("35d").describe("How far apart the records of one payment may be."),
    reversals: z
      .strictObject({
        maxCount: count.prefault(100).describe("The most automatic reversals in one run."),
        maxSum: count
          .prefault(1_000_000)
          .describe("The most that they may sum to, in minor units."),
      })
      .prefault({})
      .describe("If a run exceeds either cap, all of its reversals become cases for a person."),
    secondApprovalAbove: z
      .union([count, z.record(currencyCode, count)], {
        error: "expected a sum in minor units, or one for each currency, such as { JPY: 100_000 }",
      })
      .optional()
      .describe(
        "A decision about more than this, in minor units, needs a second person's approval.",
      ),
    payouts: payoutsSchema.prefault({}).describe("The files that pay merchants."),
    lake: lakeSchema.prefault({}).describe("Where Parquet is kept. Default: the data folder."),
    engine: z.enum(["duckdb", "spark"]).default("duckdb").describe("What runs the matching."),
    memoryMb: quantity
      .pipe(z.int().min(256))
      .prefault(1000)
      .describe("What DuckDB may hold before it spills to disk."),
    spark: z
      .strictObject({
        python: z.string().default("python3").describe("A Python that has pyspark."),
        master: z
          .string()
          .default("local[*]")
          .describe("Spark's master URL. A cluster must share the data folder."),
        settings: z.record(z.string(), z.string()).default({}).describe("Spark's own settings."),
      })
      .prefault({})
      .describe("Settings for engine: spark."),
  })
  .superRefine(
    ({ methods, sources }, context) => {
      for (const [method, { bank }] of Object.entries(methods)) {
        if (typeof bank !== "string" || sources[bank]?.side === "bank") continue;
        const message = `there is no bank source named "${bank}"`;
        context.addIssue({ code: "custom", path: ["methods", method, "bank"], message });
      }
    },
    whenWellFormed("methods", "sources"),
  )
  .transform(({ journalWithin, clockSkew, lookBack, secondApprovalAbove: above, ...rest }) => ({
    ...rest,
    secondApprovalAbove: typeof above === "number" ? { [rest.currency]: above } : (above ?? null),
    journalWithinDays: journalWithin,
    clockSkewMs: clockSkew,
    lookBackDays: lookBack,
  }));

export type ReconcileConfig = z.output<typeof reconcileSchema>;
export type ReconcileInput = z.input<typeof reconcileSchema>;
