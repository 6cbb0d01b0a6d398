// Maps a table's columns to fields, and lists the words that files use for statuses and kinds.
import {
  type Field,
  FIELDS,
  type Side,
  type SourceOf,
} from "../../../contracts/config/reconcile-sources.ts";
import { ReadError } from "../read-error.ts";
import { plainHeader, type Table } from "./table.ts";

export type Mapping = Omit<SourceOf<"sql">, "format" | "query" | "side"> & { side: Side };
export type Headers = Partial<Record<Field, string[]>>;

/** The headers of PayPay for Business's export. PayPay's own pages give two names for the id. */
const PAYPAY_HEADERS: Headers = {
  transactionSn: ["取引番号", "決済番号"],
  status: ["取引ステータス"],
  paidAt: ["取引日時"],
  amount: ["取引金額"],
};

export function payPayMapping(source: SourceOf<"csv" | "paypay">): Mapping {
  const columns = { ...PAYPAY_HEADERS, ...source.columns };
  return { timeZone: "Asia/Tokyo", currency: "JPY", ...source, columns };
}

export const PAYPAY_OPTIONAL_HEADERS: Headers = {
  merchantId: ["加盟店ID"],
  serial: ["加盟店決済ID"],
};

export const STATUS_WORDS = {
  completed: "completed complete succeeded success paid settled captured 取引完了 返金完了 完了",
  pending: "pending processing authorized 取引処理中 返金処理中 取引受付処理中 取引受付完了",
  failed:
    "failed declined voided canceled cancelled 取引失敗 取引受付失敗 取引受付有効期限切れ 取消",
};

export const KIND_WORDS = { sale: "sale payment 売上", refund: "refund 返金 返品" };

export const TOTALS_LABELS = ["total", "totals", "grand total", "sum", "合計", "総計"];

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

function headersOf(field: Field, mapping: Mapping, optional: Headers): string[] {
  const byDefault = [...(optional[field] ?? []), field, ...(OTHER_NAMES[field] ?? [])];
  return mapping.columns[field] ?? byDefault;
}

/** Every column that the mapping names must be there, as must an id, an amount and a date. */
export function requiredHeaders(mapping: Mapping): string[][] {
  const anyOf = (...fields: Field[]): string[] =>
    fields.flatMap((it) => headersOf(it, mapping, {}));
  const isNamed = (...fields: Field[]): boolean =>
    fields.some((it) => (mapping.columns[it]?.length ?? 0) > 0 || it in mapping.defaults);
  const ids: Field[] =
    mapping.side === "merchant" ? ["transactionSn", "serial"] : ["transactionSn"];
  const needs: Field[][] = [ids, ["amount", "credit", "debit"], ["paidAt"]];
  return [
    ...needs.filter((fields) => !isNamed(...fields)).map((fields) => anyOf(...fields)),
    ...Object.values(mapping.columns).filter((names) => names.length > 0),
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

export function fieldColumns(
  table: Table,
  mapping: Mapping,
  optional: Headers,
): Partial<Record<Field, number>> {
  const claimed = Object.values(mapping.columns).map((names) => columnOf(table, names));
  const fields = FIELDS.filter((field) => ONLY_ON[field]?.includes(mapping.side) ?? true);
  const found = fields.flatMap((field) => {
    const index = columnOf(table, headersOf(field, mapping, optional));
    const isAnothers = !(field in mapping.columns) && claimed.includes(index);
    return index === undefined || isAnothers ? [] : [[field, index] as const];
  });
  return Object.fromEntries(found);
}
