// Builds the small tables that the matching SQL joins to. Its large inputs are `records`
// (read/rows.ts), `earlier` (related-records.ts) and `rewards` (rewards.ts).
import type { ReconcileConfig } from "../../contracts/config/reconcile.ts";
import type { Decision } from "../../contracts/messages/reconcile.ts";
import { addDays, type Day, earliest, latest } from "../days.ts";
import type { Columns, DuckDb } from "../duckdb.ts";
import { type Coverage, reportedDays } from "../read/coverage.ts";
import type { Tables } from "./engine.ts";

/** A person's latest decision on a payment, deposit or reward. */
export interface CaseDecision {
  subject: string;
  id: string;
  refund: number;
  refund_no: number;
  campaign: string;
  class: string;
  fingerprint: number;
  decision: Decision | null;
  amount: number | null;
  /** 1 if this decision or any earlier one was a dismissal. */
  was_dismissed: 0 | 1;
}

/** A file that was refused. Its name may tell which merchant's and which day's records it holds. */
export interface UnreadFile {
  source: string;
  merchant?: string;
  day?: Day;
}

/** A missing journal that a person chose not to wait for, for the sales in one currency. */
export interface Waiver {
  merchant: string | null;
  day: Day;
  currency: string;
}

export interface InputFacts {
  config: ReconcileConfig;
  day: Day;
  campaigns: string[];
  coverage: (Coverage & { source: string })[];
  unreadFiles: UnreadFile[];
  decisions: CaseDecision[];
  waivers: Waiver[];
  /** The automatic reversals that earlier runs for the same day have made. */
  reversed: { count: number; sum: number };
}

const FEE_BIAS = { down: 0, nearest: 500_000, up: 999_999 };
const DEFAULT_SETTLE_DAYS = 5;

async function saved(duckdb: DuckDb, columns: Columns, rows: object[]): Promise<string[]> {
  await duckdb.load("small", columns, rows);
  return [await duckdb.save("input", "FROM small")];
}

function settings(
  duckdb: DuckDb,
  { config, day, campaigns, reversed }: InputFacts,
): Promise<string[]> {
  const columns = {
    run_day: "DATE",
    first_day: "DATE",
    currency: "VARCHAR",
    journal_days: "INTEGER",
    skew_seconds: "INTEGER",
    reversals_left: "BIGINT",
    reversal_sum_left: "BIGINT",
    has_campaigns: "BOOLEAN",
    only_campaign: "VARCHAR",
  };
  const row = {
    run_day: day,
    first_day: config.firstDay,
    currency: config.currency,
    journal_days: config.journalWithinDays,
    skew_seconds: Math.ceil(config.clockSkewMs / 1000),
    reversals_left: config.reversals.maxCount - reversed.count,
    reversal_sum_left: config.reversals.maxSum - reversed.sum,
    has_campaigns: campaigns.length > 0,
    only_campaign: campaigns.length === 1 ? campaigns[0] : null,
  };
  return saved(duckdb, columns, [row]);
}

/**
 * The last day for which all of these bank sources have reported. It is undefined if one has sent
 * nothing or has a refused file, because money can only be called missing once the bank has
 * reported.
 */
function reportedThrough(
  sources: string[],
  { coverage, unreadFiles }: InputFacts,
): Day | undefined {
  if (unreadFiles.some((unread) => sources.includes(unread.source))) return undefined;
  const lastDays = sources.map((source) =>
    latest(reportedDays(coverage.filter((it) => it.source === source))),
  );
  return lastDays.every((day) => day !== undefined) ? earliest(lastDays) : undefined;
}

/** One row for each method in use, whether the config names it or not. */
async function methods(duckdb: DuckDb, facts: InputFacts): Promise<string[]> {
  const { config } = facts;
  const banks = Object.keys(config.sources).filter((name) => config.sources[name]?.side === "bank");
  const configured = new Map(
    Object.entries(config.methods).map(([name, it]) => [name.toLowerCase(), it]),
  );
  const used = await duckdb.all<{ method: string }>(`
    SELECT DISTINCT method FROM records WHERE method IS NOT NULL
    UNION SELECT method FROM earlier UNION SELECT ''`);
  const rows = used.map(({ method }) => {
    const terms = configured.get(method);
    const bank = terms?.bank ?? method !== "wallet";
    return {
      method,
      needs_bank: bank !== false,
      settle_days: terms?.settlesWithinDays ?? DEFAULT_SETTLE_DAYS,
      fee_ppm: terms?.feePpm ?? 0,
      fee_bias: FEE_BIAS[terms?.feeRounding ?? "down"],
      returns_fee: terms?.feeOnRefund === "returned",
      deposit_fee: terms?.depositFee ?? 0,
      reported_through: reportedThrough(typeof bank === "string" ? [bank] : banks, facts),
    };
  });
  const columns = {
    method: "VARCHAR",
    needs_bank: "BOOLEAN",
    settle_days: "INTEGER",
    fee_ppm: "BIGINT",
    fee_bias: "BIGINT",
    returns_fee: "BOOLEAN",
    deposit_fee: "BIGINT",
    reported_through: "DATE",
  };
  return saved(duckdb, columns, rows);
}

/** Lists the days that every platform source has exported. */
function exports(duckdb: DuckDb, facts: InputFacts): Promise<string[]> {
  const { config, coverage, unreadFiles } = facts;
  const sources = Object.keys(config.sources).filter(
    (it) => config.sources[it]?.side === "platform",
  );
  const daysOf = sources.map((source) => {
    const days = coverage.filter((it) => it.source === source).flatMap((it) => it.days);
    const mayBeMissing = (day: Day): boolean =>
      unreadFiles.some((unread) => unread.source === source && (unread.day ?? day) === day);
    return new Set(days.filter((day) => !mayBeMissing(day)));
  });
  const [first = new Set<Day>(), ...others] = daysOf;
  const days = others.reduce((shared, more) => shared.intersection(more), first);
  let lastGap = facts.day;
  while (days.has(lastGap)) lastGap = addDays(lastGap, -1);
  const rows = Array.from(days, (day) => ({ day, has_all_since: day > lastGap }));
  return saved(duckdb, { day: "DATE", has_all_since: "BOOLEAN" }, rows);
}

/**
 * Makes the table `claims`, which says which source covers which merchant's day. A file covers each
 * of its merchants on each of its days, so a small file can name billions of such pairs. Only the
 * pairs in this run's records, and the days next to them, are therefore listed.
 */
async function loadClaims(duckdb: DuckDb, coverage: InputFacts["coverage"]): Promise<void> {
  const files = coverage.filter(({ days }) => days.length > 0);
  await duckdb.load(
    "claimed_merchants",
    { file: "INTEGER", merchant: "VARCHAR", source: "VARCHAR", isComplete: "BOOLEAN" },
    files.flatMap(({ source, merchants, isComplete }, file) =>
      merchants.map((merchant) => ({ file, merchant, source, isComplete })),
    ),
  );
  await duckdb.load(
    "claimed_days",
    { file: "INTEGER", day: "DATE" },
    files.flatMap(({ days }, file) => days.map((day) => ({ file, day }))),
  );
  await duckdb.run(`
    CREATE OR REPLACE TABLE claims AS
    SELECT merchant, day, source, isComplete
    FROM claimed_merchants
    JOIN (
      SELECT DISTINCT merchant, unnest([day - 1, day, day + 1]) AS day
      FROM (SELECT DISTINCT merchant, day FROM records)
    ) USING (merchant)
    JOIN claimed_days USING (file, day)`);
}

/**
 * Lists each merchant's days, and whether the journal is complete. It is complete when every source
 * that has the merchant declares the day complete, and no refused file may hold more of its sales
 * or the platform's refunds of them.
 */
async function journals(duckdb: DuckDb, facts: InputFacts): Promise<string[]> {
  const { config, coverage, unreadFiles } = facts;
  const key = { merchant: "VARCHAR", day: "DATE" };
  const sideOf = (unread: UnreadFile): string | undefined => config.sources[unread.source]?.side;
  const blocking = [
    ...unreadFiles.filter((unread) => sideOf(unread) === "merchant"),
    ...unreadFiles.filter((unread) => sideOf(unread) === "platform").map(() => ({})),
  ];
  await loadClaims(duckdb, coverage);
  await duckdb.load("unread_files", key, blocking);
  const query = `
    WITH known AS (
      SELECT merchant, count(DISTINCT source) AS sources FROM claimed_merchants GROUP BY merchant
    ), days AS (
      SELECT merchant, day, count(DISTINCT source) FILTER (isComplete) = min(sources) AND NOT EXISTS (
        FROM unread_files d
        WHERE coalesce(d.merchant, c.merchant) = c.merchant AND coalesce(d.day, c.day) = c.day
      ) AS complete
      FROM claims c JOIN known USING (merchant) GROUP BY merchant, day
    )
    SELECT j.merchant, j.day, j.complete, b.complete AS complete_before, a.complete AS complete_after
    FROM days j
    LEFT JOIN days b ON b.merchant = j.merchant AND b.day = j.day - 1
    LEFT JOIN days a ON a.merchant = j.merchant AND a.day = j.day + 1`;
  return [await duckdb.save("journals", query)];
}

const WAIVER_COLUMNS = { merchant: "VARCHAR", day: "DATE", currency: "VARCHAR" };

const DECISION_COLUMNS = {
  subject: "VARCHAR",
  id: "VARCHAR",
  refund: "BIGINT",
  refund_no: "INTEGER",
  campaign: "VARCHAR",
  class: "VARCHAR",
  fingerprint: "BIGINT",
  decision: "VARCHAR",
  amount: "BIGINT",
  was_dismissed: "BOOLEAN",
};

/** The views `records` and `earlier` must exist before this is called. */
export async function lookupTables(duckdb: DuckDb, facts: InputFacts): Promise<Tables> {
  return {
    settings: await settings(duckdb, facts),
    methods: await methods(duckdb, facts),
    exports: await exports(duckdb, facts),
    journals: await journals(duckdb, facts),
    waivers: await saved(duckdb, WAIVER_COLUMNS, facts.waivers),
    decisions: await saved(duckdb, DECISION_COLUMNS, facts.decisions),
  };
}
