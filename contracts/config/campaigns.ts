import { z } from "zod";
import { whenWellFormed } from "./cross-field.ts";
import { currencyCode } from "./currency.ts";
import {
  duration,
  durationBetween,
  partsPerMillion,
  quantity,
  timeZone as zone,
} from "./values.ts";
import { instantsOf } from "./wall-clock.ts";

const WHOLE = "expected a whole number of the currency's minor unit, such as yen or cents";
const money = quantity.pipe(
  z.int({ error: WHOLE }).min(0, { error: WHOLE }).max(1e15, { error: "the most is 10^15" }),
);
const positiveMoney = money.refine((value) => value > 0, { error: "expected more than 0" });
const count = quantity.pipe(z.int().min(1).max(1e9));

// A reward that is credited at once can be spent before the goods are returned.
const HOLD_DAYS = 30;
export const DEFAULT_HOLD_MS = HOLD_DAYS * 86_400_000;

/** The name of something that a checkout passes in `identifiers`. */
export const identifierName = z.string().regex(/^[A-Za-z][A-Za-z0-9_]{0,31}$/, {
  error: "a name has 1 to 32 letters, digits and _, and starts with a letter",
});

const asSet = (names: string[]): Record<string, boolean> =>
  Object.fromEntries(names.map((name) => [name, true]));

const merchantIds = z
  .array(z.string({ error: 'put a merchant id in quotes, such as "00123"' }).min(1))
  .transform(asSet);

const methodNames = z.array(z.string().min(1), {
  error: "expected a list of payment methods, such as [wallet, card]",
});

const methodsSchema = z
  .strictObject(
    {
      include: methodNames
        .min(1, { error: "with an empty list, no purchase would earn a reward" })
        .transform(asSet)
        .optional()
        .describe("Only purchases paid by these earn a reward."),
      exclude: methodNames
        .transform(asSet)
        .optional()
        .describe("Purchases paid by these earn nothing."),
    },
    {
      error: ({ code }) =>
        code === "invalid_type" ? "expected { include: [...] } or { exclude: [...] }" : undefined,
    },
  )
  .superRefine(({ include = {}, exclude = {} }, context) => {
    const both = Object.keys(exclude).find((name) => Object.hasOwn(include, name));
    if (both === undefined) return;
    const message = `${both} is under include too: keep it in one of the lists`;
    context.addIssue({ code: "custom", path: ["exclude"], message });
  });

const TIME =
  /^(\d{4})[-/](\d\d?)[-/](\d\d?)[T ](\d\d?):(\d\d)(?::(\d\d)(\.\d+)?)? ?(Z|[+-]\d\d:\d\d)?$/;
const NEEDS_TIME = "expected a date and a time, such as 2026-12-04 09:00";
const time = z.string({ error: NEEDS_TIME }).regex(TIME, { error: NEEDS_TIME });

/** Returns Unix milliseconds, or an error message if the text does not name exactly one instant. */
function instantOf(text: string, timeZone: string | undefined): number | string {
  const [, year, month, day, hour, minute, second = "00", fraction = "0", offset] =
    TIME.exec(text) ?? [];
  const pad = (digits = ""): string => digits.padStart(2, "0");
  const localTime = `${year}-${pad(month)}-${pad(day)}T${pad(hour)}:${minute}:${second}`;
  const fractionMs = Math.round(1000 * Number(fraction));
  // Date rolls a day such as 30 February over into March, so it is compared with what was written.
  const exists = new Date(`${localTime}Z`).toJSON()?.startsWith(localTime);
  if (!exists) return "there is no such time";
  if (offset !== undefined) {
    const atMs = Date.parse(localTime + offset);
    return Number.isNaN(atMs) ? "there is no such offset" : atMs + fractionMs;
  }
  if (timeZone === undefined)
    return "give the campaign a timeZone, or add an offset such as +09:00";
  const [atMs, repeatedAtMs] = instantsOf(localTime, timeZone);
  if (atMs === undefined) return `the clocks of ${timeZone} skip this time`;
  if (repeatedAtMs !== undefined) return `this time comes twice in ${timeZone}: add its offset`;
  return atMs + fractionMs;
}

const capSchema = z.strictObject({
  per: identifierName.describe("userId, merchantId, or a key of the request's identifiers."),
  max: money.describe("The most that one value of this identifier may be granted."),
  every: z.enum(["day", "month"]).optional().describe("Absent: over the whole campaign."),
  optional: z
    .boolean()
    .default(false)
    .describe("Let a request that lacks the identifier skip this cap, instead of getting a 400."),
});

const writtenLottery = z.strictObject({
  oneIn: count.describe("On average, one purchase in this many wins."),
  max: positiveMoney.describe(
    "A win refunds the purchase up to this, or pays the cashback if that is more.",
  ),
  tiers: z.record(z.string(), count).default({}).describe("A different oneIn for each tier."),
  drawsPerUser: count.optional().describe("Draws that one user gets. A refund gives none back."),
  forfeitOnReturn: z
    .boolean()
    .optional()
    .meta({ default: true })
    .describe(
      "Take a win back if the losing purchases before it are returned. false needs drawsPerUser.",
    ),
});

const lotterySchema = writtenLottery
  .refine((lottery) => lottery.forfeitOnReturn !== false || lottery.drawsPerUser !== undefined, {
    error:
      "with false, a customer can buy until they win and return the rest. Remove this line, so that " +
      "such wins are forfeited from now on, or add drawsPerUser, well under oneIn",
    path: ["forfeitOnReturn"],
    ...whenWellFormed("forfeitOnReturn", "drawsPerUser"),
  })
  .transform(({ forfeitOnReturn, ...lottery }) => ({
    ...lottery,
    forfeitOnReturn: forfeitOnReturn ?? true,
    /** Wins stored by release 0.1.0 do not record their terms. There, the default was false. */
    forfeitsOldWins: forfeitOnReturn ?? false,
  }));

const writtenSchema = z.strictObject({
  currency: currencyCode.describe("An ISO 4217 code. Every amount is in its minor unit."),
  budget: money.describe("The most that is ever granted, net of refunds."),
  mode: z
    .enum(["enforce", "shadow"])
    .optional()
    .describe("shadow: decide and count, but grant nothing. Absent: shadow if the file's mode is."),
  cashback: partsPerMillion
    .optional()
    .describe("The share of a purchase that is granted, rounded down."),
  fixedReward: positiveMoney
    .optional()
    .describe("In place of cashback: what each purchase earns, whatever its amount."),
  cashbackByTier: z
    .record(z.string(), partsPerMillion)
    .default({})
    .describe("The cashback of each tier. Other customers get cashback or fixedReward."),
  lottery: lotterySchema.optional().describe("A chance of a full refund."),
  timeZone: zone
    .optional()
    .describe("Where days and months begin, and the zone of startsAt and endsAt."),
  startsAt: time.optional().describe("Purchases before this earn nothing."),
  endsAt: time.optional().describe("Purchases at or after this earn nothing."),
  minPurchase: money.prefault(0).describe("Smaller purchases earn nothing."),
  merchants: z
    .strictObject({
      include: merchantIds.optional().describe("Only purchases at these earn a reward."),
      exclude: merchantIds.optional().describe("Purchases at these earn nothing."),
    })
    .optional()
    .describe("Which merchants take part. Every request must then carry a merchantId."),
  methods: methodsSchema
    .optional()
    .describe("Which payment methods take part. Every request must then carry a method."),
  maxPerPayment: positiveMoney.optional().describe("A larger reward is reduced to this."),
  maxPerUser: money.optional().describe("The most that one user is granted in all."),
  maxPerUserPerDay: money.optional().describe("The most that one user is granted a day."),
  maxPerUserPerMonth: money.optional().describe("The most that one user is granted a month."),
  caps: z.array(capSchema).max(8).default([]).describe("Caps on other identifiers."),
  dailyBudget: money.optional().describe("The most that all users are granted a day."),
  creditAfter: duration
    .prefault(`${HOLD_DAYS}d`)
    .describe("How long a reward is held before it can be spent. Match it to your return period."),
  maxUnbooked: positiveMoney
    .optional()
    .describe(
      "The most that Redis may grant before the ledger records it, and so the most that a fault strands. " +
        "Absent: 1% of the budget, and at least two of the largest reward.",
    ),
  retryWindow: durationBetween("1s", "24h")
    .prefault("15m")
    .describe("How long Redis keeps an answer for retries. The ledger answers later retries."),
});

type Written = z.output<typeof writtenSchema>;

/** A running total with a limit. `per` is "" for the whole campaign. */
export type Cap = z.output<typeof capSchema>;

/**
 * Merges the shorthand keys, such as `maxPerUser`, with `caps`. If two limit the same total, the
 * lower one applies, and it is optional only if both are.
 */
function capsOf(written: Written): Cap[] {
  const all: (Pick<Cap, "per" | "every"> & { max: number | undefined; optional?: boolean })[] = [
    { per: "userId", max: written.maxPerUser },
    { per: "userId", every: "day", max: written.maxPerUserPerDay },
    { per: "userId", every: "month", max: written.maxPerUserPerMonth },
    { per: "", every: "day", max: written.dailyBudget },
    ...written.caps,
  ];
  const lowest = new Map<string, Cap>();
  for (const { max, optional = false, ...total } of all) {
    if (max === undefined) continue;
    const key = `${total.per} ${total.every}`;
    const other = lowest.get(key) ?? { max, optional };
    lowest.set(key, {
      ...total,
      max: Math.min(max, other.max),
      optional: optional && other.optional,
    });
  }
  return [...lowest.values()];
}

function maxUnbookedOf(written: Written): number {
  const { maxUnbooked, budget, maxPerPayment, lottery, fixedReward = 0 } = written;
  const largestReward = maxPerPayment ?? Math.max(lottery?.max ?? 0, fixedReward);
  return maxUnbooked ?? Math.max(Math.ceil(budget / 100), 2 * largestReward);
}

function checkPeriod(written: Written, context: z.RefinementCtx): void {
  const refuse = (key: string, message: string): undefined => {
    context.addIssue({ code: "custom", path: [key], message });
  };
  const [startsAtMs, endsAtMs] = (["startsAt", "endsAt"] as const).map((key) => {
    const found = written[key] && instantOf(written[key], written.timeZone);
    return typeof found === "string" ? refuse(key, found) : found;
  });
  if ((endsAtMs ?? Infinity) <= (startsAtMs ?? 0)) refuse("endsAt", "it must be after startsAt");
}

const checkedSchema = writtenSchema
  .superRefine(checkPeriod, whenWellFormed("startsAt", "endsAt", "timeZone"))
  .refine((it) => it.fixedReward === undefined || it.cashback === undefined, {
    error: "a fixed reward takes the place of cashback: remove one of the two",
    path: ["fixedReward"],
    ...whenWellFormed("fixedReward", "cashback"),
  })
  .refine((it) => it.timeZone !== undefined || capsOf(it).every((cap) => cap.every === undefined), {
    error: "a daily or monthly limit needs a timeZone, such as Asia/Tokyo",
    path: ["timeZone"],
    ...whenWellFormed("caps"),
  });

export const campaignSchema = checkedSchema.transform((written) => {
  const [startsAtMs, endsAtMs] = [written.startsAt, written.endsAt].map((text) =>
    text === undefined ? undefined : Number(instantOf(text, written.timeZone)),
  );
  const { currency, budget, mode, lottery, minPurchase, merchants, maxPerPayment } = written;
  return {
    currency,
    budget,
    mode,
    cashbackPerMillion: written.cashback ?? 0,
    cashbackPerMillionByTier: written.cashbackByTier,
    fixedReward: written.fixedReward,
    lottery,
    timeZone: written.timeZone ?? "UTC",
    startsAtMs,
    endsAtMs,
    minPurchase,
    merchants,
    methods: written.methods,
    maxPerPayment,
    caps: capsOf(written),
    creditAfterMs: written.creditAfter,
    maxUnbooked: maxUnbookedOf(written),
    retryWindowMs: written.retryWindow,
  };
});

export type Campaign = z.output<typeof campaignSchema>;
