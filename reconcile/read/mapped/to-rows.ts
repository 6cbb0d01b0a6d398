// The query that turns a table of text into the lake's rows, or refuses its first bad line.
import type { Field } from "../../../contracts/config/reconcile-sources.ts";
import { literal, literals } from "../../duck.ts";
import { Unreadable } from "../refusal.ts";
import { type Origin, originColumns, selectRows } from "../rows.ts";
import { columnOf, KIND_WORDS, type Mapping, STATUS_WORDS } from "./mapping.ts";
import { amountSql, decimalsSql, idSql, localTimeSql, stampSql, wordSql } from "./spelling.ts";
import { SPARE_COLUMNS, type Table } from "./table.ts";

export interface MappedTable {
  table: Table;
  mapping: Mapping;
  columns: Partial<Record<Field, number>>;
  origin: Origin;
}

const plainWord = (word: string): string => word.normalize("NFKC").trim().toLowerCase();

/** The source's own words come first, so that they can overrule ours. */
function wordsOf(
  ours: Record<string, string>,
  own: Record<string, string[]>,
): Record<string, string[]> {
  const taken = Object.values(own).flat().map(plainWord);
  const entries = Object.entries(ours).map(([meaning, words]) => [
    meaning,
    [
      ...(own[meaning] ?? []).map(plainWord),
      ...words.split(" ").filter((it) => !taken.includes(it)),
    ],
  ]);
  return Object.fromEntries(entries) as Record<string, string[]>;
}

/** Leaves out blank rows and repeated headers, and refuses rows of the wrong width. */
function recordsSql({ table, columns }: MappedTable): string {
  const width = table.headers.length;
  const cells = Array.from({ length: width + SPARE_COLUMNS }, (_, index) => `c${index}`);
  const lastMapped = `c${Math.max(...Object.values(columns))}`;
  const key = columns.amount ?? columns.paidAt ?? 0;
  const isBlank = `regexp_full_match(concat(${cells.join(", ")}), '[\\s\\x{3000}\\x{a0}]*')`;
  const isHeader = `regexp_replace(lower(c${key}), '[\\s_-]', '', 'g') = ${literal(table.headers[key])}`;
  return `
    SELECT * FROM (${table.query})
    WHERE CASE
      WHEN c${width} IS NOT NULL AND trim(concat(${cells.slice(width).join(", ")})) <> ''
        THEN refuse(line, 'the row has more cells than the header')
      WHEN ${lastMapped} IS NOT NULL AND c${key} >= '0' AND c${key} < ':' THEN true
      WHEN ${isBlank} OR ${isHeader} THEN false
      WHEN ${lastMapped} IS NULL THEN refuse(line, 'the row has fewer cells than the header')
      ELSE true END`;
}

function keptSql({ table, mapping }: MappedTable): string {
  const tests = Object.entries(mapping.only).map(([header, values]) => {
    const [cell, words] = [`c${columnOf(table, [header])}`, literals(values.map(plainWord))];
    return `CASE WHEN lower(${cell}) IN (${words}) THEN true
      ELSE substr(parse_word(${cell}, '', '', ''), 2) IN (${words}) END`;
  });
  return tests.join(" AND ") || "true";
}

export function rowsSql(mapped: MappedTable, format: string): string {
  const { table, mapping, columns, origin } = mapped;
  const currency = mapping.currency ?? origin.currency;
  const defaults = { currency, merchantId: origin.merchant, ...mapping.defaults };

  const has = (field: Field): boolean => field in columns || defaults[field] !== undefined;
  const cell = (field: Field): string => {
    const [index, fallback] = [columns[field], defaults[field]];
    if (index === undefined) return literal(fallback ?? "");
    return fallback === undefined
      ? `c${index}`
      : `if(c${index} IN ('', ' '), ${literal(fallback)}, c${index})`;
  };
  // Rows that the source's filter drops count in its totals, and nothing else of them is read.
  const ifKept = (field: Field, sql: string): string =>
    has(field) ? `CASE WHEN kept THEN ${sql} END` : "NULL";
  const id = (field: Field): string => ifKept(field, idSql(cell(field)));
  const amount = (field: Field): string => (has(field) ? amountSql(cell(field), mapping) : "NULL");
  const needs = (value: string, what: string): string =>
    `CASE WHEN kept AND ${value} IS NULL THEN refuse(line, 'the row has no ${what}') ELSE ${value} END`;

  const needsMerchant = mapping.side !== "bank";
  if (needsMerchant && !has("merchantId")) {
    const fix = "map merchantId, give it in defaults, or put {merchant} in files";
    throw new Unreadable(`nothing names the merchant: ${fix}`, table.headerLine);
  }

  const stamp = (["paidAt", "time", "timeZone"] as const).filter(has).map(cell).join(" || ' ' || ");
  const withCurrency = `
    SELECT * EXCLUDE (code), ${decimalsSql("code")} AS decimals,
      CASE WHEN regexp_full_match(code, '[A-Z]{3}') THEN code
        ELSE refuse(line, '"' || code || '" is not a currency code, such as JPY') END AS currency
    FROM (
      SELECT *, ${keptSql(mapped)} AS kept, upper(trim(${cell("currency")})) AS code
      FROM (${recordsSql(mapped)}))`;

  const values = `
    SELECT line, kept, currency,
      ${id("transactionSn")} AS sn, ${id("serial")} AS till_number, ${id("merchantId")} AS merchant,
      ${id("bankReference")} AS bank_reference, ${id("batch")} AS batch, ${id("entryId")} AS entry,
      ${id("userId")} AS user_id, ${id("method")} AS method, ${id("campaign")} AS campaign,
      ${amount("amount")} AS written, ${amount("credit")} AS credit, ${amount("debit")} AS debit,
      ${amount("fee")} AS fee, ${amount("rewardAmount")} AS reward,
      ${id("rewardOutcome")} AS outcome,
      ${ifKept("note", `nullif(left(trim(${cell("note")}), 255), '')`)} AS note,
      ${ifKept("paidAt", stampSql(stamp, mapping))} AS stamp,
      ${ifKept("status", wordSql(cell("status"), "status", wordsOf(STATUS_WORDS, mapping.statuses)))} AS status,
      ${ifKept("kind", wordSql(cell("kind"), "kind", wordsOf(KIND_WORDS, mapping.kinds)))} AS kind
    FROM (${withCurrency})`;

  const localTime = localTimeSql("stamp", mapping.timeZone ?? origin.timeZone, origin.timeZone);
  const combined = `
    SELECT *, merchant || '#' || till_number AS serial, CASE WHEN kept THEN ${localTime} END AS local_time,
      coalesce(written, credit - abs(debit), credit, -abs(debit)) AS stated
    FROM (${values})`;

  const wasGranted = has("rewardOutcome") ? "lower(outcome) = 'granted'" : "true";
  const ids: Record<Mapping["side"], string> = {
    platform: needs("sn", "transactionSn"),
    merchant: needs("coalesce(sn, serial)", "transactionSn or serial"),
    bank: "coalesce(sn, note, CAST(local_time AS DATE) || ' ' || stated)",
  };
  const rows = selectRows({
    ...originColumns(origin, mapping.side, format, "line"),
    ...Object.fromEntries(COPIED.map((name) => [name, name])),
    id: ids[mapping.side],
    merchant: needsMerchant ? needs("merchant", "merchantId") : "NULL",
    method: "lower(method)",
    amount: needs("if(kind = 'refund', -abs(stated), stated)", "amount"),
    day: "local_time",
    second_of_day: "if(strlen(stamp) > 10, epoch_ms(local_time) // 1000 % 86400, NULL)",
    status: "if(kept, coalesce(status, 'completed'), 'ignored')",
    promised: `if(${wasGranted} AND reward > 0, reward, NULL)`,
  });
  return `SELECT ${rows} FROM (${combined})`;
}

const COPIED = "line serial bank_reference batch entry user_id fee currency campaign note".split(
  " ",
);
