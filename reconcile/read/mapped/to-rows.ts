// The query that turns a table of text into the lake's rows, or refuses a bad line. Each step below
// is one layer of it.
import type { Field } from "../../../contracts/config/reconcile-sources.ts";
import { literal } from "../../duckdb.ts";
import { decimalsOf } from "../../../contracts/currencies.ts";
import { ReadError } from "../read-error.ts";
import { type Origin, originColumns, selectRows } from "../rows.ts";
import { columnOf, type FieldColumns, KIND_WORDS, type Mapping, STATUS_WORDS } from "./mapping.ts";
import {
  amountSql,
  decimalsSql,
  idSql,
  localTimeSql,
  plainWord,
  positionSql,
  timestampSql,
  wordSql,
} from "./cell-sql.ts";
import { SPARE_COLUMNS, type Table } from "./table.ts";

export interface MappedTable {
  table: Table;
  mapping: Mapping;
  columns: FieldColumns;
  origin: Origin;
  /** For a processor's report: SQL that replaces some of the values that `values` reads. */
  reportValues?: Record<string, string>;
}

/** What people write in `refundOf` on a row that is not a refund. */
const NO_ID = "['0', '-', 'n/a', 'na', 'none', 'null']";

function defaultOf({ mapping, origin }: MappedTable, field: Field): string | undefined {
  const currency = mapping.currency ?? origin.currency;
  return { currency, merchantId: origin.merchant, ...mapping.defaults }[field];
}

function has(mapped: MappedTable, field: Field): boolean {
  return field in mapped.columns || defaultOf(mapped, field) !== undefined;
}

function cellSql(mapped: MappedTable, field: Field): string {
  const index = mapped.columns[field]?.[0];
  const fallback = defaultOf(mapped, field);
  if (index === undefined) return literal(fallback ?? "");
  if (fallback === undefined) return `c${index}`;
  return `if(c${index} = '' OR c${index} = ' ', ${literal(fallback)}, c${index})`;
}

/** A field's amount, or the sum of its columns. It is NULL if they are all empty. */
function moneySql(mapped: MappedTable, field: Field): string {
  const { mapping } = mapped;
  const indexes = mapped.columns[field] ?? [];
  if (!has(mapped, field)) return "NULL";
  if (indexes.length <= 1) return amountSql(cellSql(mapped, field), mapping);
  const parts = indexes.map((index) => amountSql(`c${index}`, mapping));
  const fallback = amountSql(literal(defaultOf(mapped, field) ?? ""), mapping);
  return `coalesce(CAST(list_sum([${parts.join(", ")}]) AS BIGINT), ${fallback})`;
}

/** Leaves out blank rows and repeated headers, and refuses rows of the wrong width. */
function records({ table, columns, reportValues }: MappedTable): string {
  const width = table.headers.length;
  const cells = Array.from({ length: width + SPARE_COLUMNS }, (_, index) => `c${index}`);
  const lastRead = reportValues
    ? table.headers.findLastIndex((header) => header !== "" && !header.startsWith("reserved"))
    : Math.max(...Object.values(columns).flat());
  const lastMapped = `c${lastRead}`;
  const key = (columns.paidAt ?? columns.amount)?.[0] ?? 0;
  const startsWithDigit = `c${key} >= '0' AND c${key} < ':'`;
  const isBlank = `regexp_full_match(concat(${cells.join(", ")}), '[\\s\\x{3000}\\x{a0}]*')`;
  const asHeader = `regexp_replace(lower(c${key}), '[\\s_\\x{feff}-]', '', 'g')`;
  return `
    SELECT * FROM (${table.query})
    WHERE CASE
      WHEN c${width} IS NOT NULL AND trim(concat(${cells.slice(width).join(", ")})) <> ''
        THEN refuse(line, 'the row has more cells than the header')
      WHEN ${lastMapped} IS NOT NULL AND ${startsWithDigit} THEN true
      WHEN ${isBlank} OR ${asHeader} = ${literal(table.headers[key])} THEN false
      WHEN ${lastMapped} IS NULL THEN refuse(line, 'the row has fewer cells than the header')
      ELSE true END`;
}

/** Adds `kept`, by the source's filter, and the `currency` and `decimals` that amounts need. */
function withCurrency(mapped: MappedTable): string {
  const { table, mapping, columns } = mapped;
  const tests = Object.entries(mapping.only).map(([header, values]) => {
    return `${positionSql(`c${columnOf(table, [header])}`, values.map(plainWord))} IS NOT NULL`;
  });
  const kept = `${tests.join(" AND ") || "true"} AS kept`;
  if (columns.currency === undefined) {
    const code = (defaultOf(mapped, "currency") ?? "").toUpperCase();
    return `SELECT *, ${kept}, ${literal(code)} AS currency, ${decimalsOf(code)} AS decimals
      FROM (${records(mapped)})`;
  }
  return `
    SELECT *, ${decimalsSql("code")} AS decimals,
      CASE WHEN regexp_full_match(code, '[A-Z]{3}') THEN code
        ELSE refuse(line, '"' || code || '" is not a currency code, such as JPY') END AS currency
    FROM (
      SELECT *, ${kept}, upper(trim(${cellSql(mapped, "currency")})) AS code
      FROM (${records(mapped)}))`;
}

/**
 * Maps each word to its meaning. The source's words come last, so that they override the built-in
 * ones.
 */
function meanings(
  ours: Record<string, string>,
  own: Record<string, string[]>,
): Map<string, string> {
  const lists = Object.entries(ours).map(
    ([meaning, words]) => [meaning, words.split(" ")] as const,
  );
  const pairs = [...lists, ...Object.entries(own)].flatMap(([meaning, words]) =>
    words.map((word) => [plainWord(word), meaning] as const),
  );
  return new Map(pairs);
}

/** Reads each cell. A row that the filter drops counts in the totals, so only its money is read. */
function values(mapped: MappedTable): string {
  const { mapping, origin } = mapped;
  const ifKept = (field: Field, read: (cell: string) => string): string =>
    has(mapped, field) ? `CASE WHEN kept THEN ${read(cellSql(mapped, field))} END` : "NULL";
  const id = (field: Field): string => ifKept(field, idSql);
  const amount = (field: Field): string => moneySql(mapped, field);

  const timeFields = (["paidAt", "time"] as const).filter((it) => has(mapped, it));
  const stamp = timeFields.map((field) => cellSql(mapped, field)).join(" || ' ' || ");
  const rowZone = cellSql(mapped, "timeZone");
  const sourceZone = mapping.timeZone ?? origin.timeZone;
  const statuses = meanings(STATUS_WORDS, mapping.statuses);
  const kinds = meanings(KIND_WORDS, mapping.kinds);
  const read = {
    sn: id("transactionSn"),
    refund_of: id("refundOf"),
    till_number: id("serial"),
    merchant: id("merchantId"),
    bank_reference: id("bankReference"),
    batch: id("batch"),
    entry: id("entryId"),
    user_id: id("userId"),
    method: id("method"),
    campaign: id("campaign"),
    outcome: id("rewardOutcome"),
    written: amount("amount"),
    credit: amount("credit"),
    debit: amount("debit"),
    fee: amount("fee"),
    reward: amount("rewardAmount"),
    note: ifKept("note", (cell) => `nullif(left(trim(${cell}), 255), '')`),
    stamp: ifKept("paidAt", () => timestampSql(stamp, rowZone, sourceZone, mapping)),
    status: ifKept("status", (cell) => wordSql(cell, statuses, "statuses")),
    kind: ifKept("kind", (cell) => wordSql(cell, kinds, "kinds")),
    ...mapped.reportValues,
  };
  const list = Object.entries(read).map(([name, sql]) => `${sql} AS ${name}`);
  return `SELECT line, kept, currency, ${list.join(", ")} FROM (${withCurrency(mapped)})`;
}

function combined(mapped: MappedTable): string {
  const { mapping, origin } = mapped;
  const localTime = localTimeSql("stamp", mapping.timeZone ?? origin.timeZone, origin.timeZone);
  // A row that names another as its sale is a refund, unless its kind says otherwise.
  const sale = `if(kind = 'sale' OR refund_of = coalesce(sn, till_number)
    OR list_contains(${NO_ID}, lower(refund_of)), NULL, refund_of)`;
  return `
    SELECT *, ${has(mapped, "refundOf") || mapped.reportValues ? sale : "NULL"} AS sale,
      merchant || '#' || till_number AS own_serial,
      CASE WHEN kept THEN ${localTime} END AS local_time,
      coalesce(written, credit - abs(debit), credit, -abs(debit)) AS stated
    FROM (${values(mapped)})`;
}

function required(value: string, what: string): string {
  const refusal = `refuse(line, 'the row has no ${what}')`;
  return `CASE WHEN kept AND ${value} IS NULL THEN ${refusal} ELSE ${value} END`;
}

// In a journal that has serials and no ids, a refund names its sale by the sale's serial.
const SERIAL = "if(sn IS NULL AND sale IS NOT NULL, merchant || '#' || sale, own_serial)";

const IDS: Record<Mapping["side"], string> = {
  platform: required("coalesce(sale, sn)", "transactionSn"),
  merchant: required(
    `if(sn IS NULL AND own_serial IS NOT NULL, ${SERIAL}, coalesce(sale, sn))`,
    "transactionSn or serial",
  ),
  bank: "coalesce(sale, sn, note, CAST(local_time AS DATE) || ' ' || stated)",
};

const AS_READ = "line bank_reference batch entry user_id currency campaign note fee".split(" ");

/** The columns that a processor's report fills differently from any other table. */
const REPORT_COLUMNS = {
  refund_id: "if(kind = 'refund', sn, NULL)",
  is_adjustment: "kind = 'adjustment'",
  is_fee_final: "true",
  batch_account: "batch_account",
  // Only the bank can show that a payout arrived. Without a deposit, an adjustment changes nothing.
  status: `if(NOT kept OR kind = 'payout' OR (kind = 'adjustment' AND batch IS NULL),
    'ignored', status)`,
};

/** A fee keeps the sign that the file gives it. */
export function rowsSql(mapped: MappedTable, format: string): string {
  const { table, mapping, origin } = mapped;
  const needsMerchant = mapping.side !== "bank";
  if (needsMerchant && !has(mapped, "merchantId")) {
    const fix = "map merchantId, give it in defaults, or put {merchant} in files";
    throw new ReadError(`nothing names the merchant: ${fix}`, table.headerLine);
  }
  const wasGranted = has(mapped, "rewardOutcome") ? "lower(outcome) = 'granted'" : "true";
  const rows = selectRows({
    ...originColumns(origin, mapping.side, format, "line"),
    ...Object.fromEntries(AS_READ.map((name) => [name, name])),
    id: IDS[mapping.side],
    merchant: needsMerchant ? required("merchant", "merchantId") : "NULL",
    method: "lower(method)",
    serial: `if(own_serial IS NULL, NULL, ${SERIAL})`,
    refund_id: "if(sale IS NULL, NULL, coalesce(sn, own_serial))",
    amount: required("if(kind = 'refund' OR sale IS NOT NULL, -abs(stated), stated)", "amount"),
    day: "local_time",
    second_of_day: "if(strlen(stamp) > 10, epoch_ms(local_time) // 1000 % 86400, NULL)",
    status: "if(kept, coalesce(status, 'completed'), 'ignored')",
    promised: `if(${wasGranted} AND reward > 0, reward, NULL)`,
    ...(mapped.reportValues && REPORT_COLUMNS),
  });
  return `SELECT ${rows} FROM (${combined(mapped)})`;
}
