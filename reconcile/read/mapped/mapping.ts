// Maps a table's columns to fields, and lists the words that files use for statuses and kinds.
import {
  type Field,
  FIELDS,
  MONEY_FIELDS,
  type Side,
  type SourceOf,
} from "../../../contracts/config/reconcile-sources.ts";
import { quoted, ReadError } from "../read-error.ts";
import { plainHeader } from "./lines.ts";
import type { Table } from "./table.ts";

export type Headers = Partial<Record<Field, string[]>>;

export type Mapping = Omit<SourceOf<"sql">, "format" | "query" | "side"> & {
  side: Side;
  /** A built-in format's headers. The first that a file has is read, unless `columns` names one. */
  builtIn?: { required: Headers; optional?: Headers };
};

/** The indexes of each field's columns. Only a sum has more than one. */
export type FieldColumns = Partial<Record<Field, number[]>>;

/** The headers of PayPay for Business's export. PayPay's own pages give two names for the id. */
const PAYPAY_HEADERS = {
  required: {
    transactionSn: ["取引番号", "決済番号"],
    status: ["取引ステータス"],
    paidAt: ["取引日時"],
    amount: ["取引金額"],
  },
  optional: { merchantId: ["加盟店ID"], serial: ["加盟店決済ID"] },
};

export function payPayMapping(source: SourceOf<"csv" | "paypay">): Mapping {
  return { timeZone: "Asia/Tokyo", currency: "JPY", ...source, builtIn: PAYPAY_HEADERS };
}

export const STATUS_WORDS = {
  completed: "completed complete succeeded success paid settled captured 取引完了 返金完了 完了",
  pending: "pending processing authorized 取引処理中 返金処理中 取引受付処理中 取引受付完了",
  failed:
    "failed declined voided canceled cancelled 取引失敗 取引受付失敗 取引受付有効期限切れ 取消",
};

export const KIND_WORDS = { sale: "sale payment 売上", refund: "refund 返金 返品" };

const OTHER_NAMES: Headers = { transactionSn: ["reference"], paidAt: ["date"] };

const ONLY_ON: Partial<Record<Field, Side[]>> = {
  serial: ["platform", "merchant"],
  bankReference: ["platform"],
  batch: ["platform", "bank"],
  entryId: ["bank"],
  merchantId: ["platform", "merchant"],
  userId: ["platform"],
  method: ["platform"],
  campaign: ["platform"],
  rewardOutcome: ["platform"],
  rewardAmount: ["platform"],
};

function defaultHeaders(field: Field, { builtIn }: Mapping): string[] {
  const ofFormat = builtIn?.optional?.[field] ?? [];
  return builtIn?.required[field] ?? [...ofFormat, field, ...(OTHER_NAMES[field] ?? [])];
}

/** The columns that the user gave a field, each as the list of its possible headers. */
function namedColumns(field: Field, mapping: Mapping): string[][] {
  const given = mapping.columns[field] ?? [];
  if (!Array.isArray(given)) return given.sum.map((header) => [header]);
  return given.length === 0 ? [] : [given];
}

/** Every column that the mapping names must be there, as must an id, an amount and a date. */
export function requiredHeaders(mapping: Mapping): string[][] {
  const isUnnamed = (field: Field): boolean => !(field in mapping.columns);
  const isGiven = (field: Field): boolean =>
    namedColumns(field, mapping).length > 0 || field in mapping.defaults;
  const ids: Field[] =
    mapping.side === "merchant" ? ["transactionSn", "serial"] : ["transactionSn"];
  const needs: Field[][] = [ids, ["amount", "credit", "debit"], ["paidAt"]];
  const ofFormat = mapping.builtIn?.required ?? {};
  return [
    ...needs
      .filter((fields) => !fields.some((field) => isGiven(field) || field in ofFormat))
      .map((fields) => fields.filter(isUnnamed).flatMap((it) => defaultHeaders(it, mapping))),
    ...FIELDS.filter((it) => it in ofFormat && isUnnamed(it)).map((it) => ofFormat[it] ?? []),
    ...FIELDS.flatMap((field) => namedColumns(field, mapping)),
    ...Object.keys(mapping.only).map((header) => [header]),
  ];
}

/** The index of the column under the first of these headers that the table has. */
export function columnOf(table: Table, names: readonly string[]): number | undefined {
  const name = names.find((it) => table.headers.includes(plainHeader(it)));
  if (name === undefined) return undefined;
  const index = table.headers.indexOf(plainHeader(name));
  if (table.headers.lastIndexOf(plainHeader(name)) === index) return index;
  throw new ReadError(`the header has two columns "${name}"`, table.headerLine);
}

/** A list gives other names for one column, so a file that has two of them is ambiguous. */
function onlyColumnOf(table: Table, field: Field, names: string[]): number[] {
  const present = names.filter((name) => columnOf(table, [name]) !== undefined);
  const indexes = [...new Set(present.flatMap((name) => columnOf(table, [name]) ?? []))];
  if (indexes.length <= 1) return indexes;
  const orSum = MONEY_FIELDS.includes(field)
    ? `, or add them up with ${field}: { sum: [${present.join(", ")}] }`
    : "";
  throw new ReadError(
    `columns.${field} is ambiguous: the file has ${present.map(quoted).join(" and ")}; ` +
      `name only one (earlier releases read ${field}: ${present[0]})${orSum}`,
    table.headerLine,
  );
}

export function fieldColumns(table: Table, mapping: Mapping): FieldColumns {
  const named = (field: Field): number[] =>
    namedColumns(field, mapping).flatMap((names) => onlyColumnOf(table, field, names));
  const claimed = FIELDS.flatMap(named);
  const byDefault = (field: Field): number[] => {
    const index = columnOf(table, defaultHeaders(field, mapping));
    const isAnothers = !mapping.builtIn?.required[field] && claimed.includes(index ?? -1);
    return index === undefined || isAnothers ? [] : [index];
  };
  const found = FIELDS.filter((field) => ONLY_ON[field]?.includes(mapping.side) ?? true)
    .map((field) => [field, field in mapping.columns ? named(field) : byDefault(field)] as const)
    .filter(([, indexes]) => indexes.length > 0);
  return Object.fromEntries(found);
}
