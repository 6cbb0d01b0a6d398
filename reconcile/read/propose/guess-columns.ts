// Guesses which column of an unknown table holds each field, by its header and then by its cells.
import type { Field } from "../../../contracts/config/reconcile-sources.ts";
import { isDate, isMoney } from "../cell-kinds.ts";
import { plainHeader } from "../mapped/lines.ts";
import type { Column } from "./sample.ts";

export type Guesses = Partial<Record<Field, Column[]>>;

export const filledCells = (columns: Column[] = []): string[] =>
  columns.flatMap((column) => column.cells.filter((cell) => cell !== ""));

const isTimeOfDay = (cell: string): boolean => /^\d\d?:\d\d/.test(cell);
const isAnything = (): boolean => true;

/** Some statements give unsigned amounts, and a column that says which way each one went. */
const DIRECTION_HEADER =
  "(debit/?credit|credit/?debit|dr/?cr|cr/?dr|d/?c|c/?d)(indicator)?|af/?bij|soll/?haben|s/h|direction|入出金区分";

/**
 * The fields in the order in which they choose, each with a test of its cells and the patterns of
 * its usual headers, best first. A pattern must match a whole header, as `plainHeader` leaves it.
 */
const HINTS: [field: Field, fits: (cell: string) => boolean, ...headers: string[]][] = [
  [
    "paidAt",
    isDate,
    "paidat|取引日時|(transaction|booking|payment|sale)date(time)?|buchungstag",
    "date(time)?|created(at|date)?|timestamp|datum|日時|日付|取引日",
    ".*(date|time|日).*",
  ],
  ["time", isTimeOfDay, "(transaction)?time|uhrzeit|時刻|時間"],
  ["timeZone", isAnything, "timezone|zone|tz"],
  ["currency", (cell) => /^[a-z]{3}$/i.test(cell), "currency(code)?|ccy|währung|devise|通貨"],
  ["credit", isMoney, "credit(amount)?|(money|paid)?in|deposits?|haben|入金(金?額)?|お預り金額"],
  ["debit", isMoney, "debit(amount)?|(money|paid)?out|withdrawals?|soll|出金(金?額)?|お引出金額"],
  [
    "amount",
    isMoney,
    "amount|gross(amount)?|totalcollected|取引金額|betrag|montant|importe",
    "(grand|order|line)?total(amount)?|合計(金額)?|金額|umsatz",
    "(transaction|payment|sale)amount|sum|value|price|paid|charged",
  ],
  [
    "refundOf",
    isAnything,
    "refundof|(original|parent|related)(transaction|order|payment|sale|receipt)?(id|no|number)?|元取引(id|番号)",
  ],
  [
    "transactionSn",
    isAnything,
    "(transaction|txn)(sn|id|no|number|ref)|取引(id|番号)|決済番号",
    "(payment|order)(id|no|number|ref)?|id|注文番号",
    "ref(erence)?(id|no|number)?|referenz|(receipt|invoice)(id|no|number)?|伝票番号",
  ],
  ["merchantId", isAnything, "merchant(id)?|加盟店id", "(shop|store|seller)(id)?|店舗id"],
  ["userId", isAnything, "(user|customer|member)id|会員id"],
  ["method", isAnything, "(payment)?method|支払い?方法"],
  ["batch", isAnything, "(batch|payout|deposit|settlement)(id|no|number)|batch"],
  ["status", isAnything, "(transaction|payment)?status|state|(取引)?ステータス"],
  ["kind", isAnything, DIRECTION_HEADER, "kind|(transaction|event)?type|種別"],
  ["note", isAnything, "note|description|memo|details|narrative|verwendungszweck|摘要|備考"],
];

const FEE_HEADER = /fee|commission|markup|interchange|gebühr|手数料/;
const NOT_A_FEE_HEADER = /rate|percent|%|率|currency|type|^net|after|before|coffee/;
const TOTAL_FEE_HEADER = /^(total)?fees?(total|amount)?$/;

/** A header without the unit or the punctuation that may follow it, as in "Amount (EUR)". */
const bareHeader = ({ header }: Column): string => plainHeader(header).replace(/\(.*\)|[.#:]/g, "");

/** A few bad cells must not hide a column. Trying the proposal then names their lines. */
function mostlyFits(column: Column, fits: (cell: string) => boolean): boolean {
  const cells = filledCells([column]).slice(0, 100);
  return cells.filter(fits).length * 2 >= cells.length;
}

export function guessColumns(columns: Column[]): Guesses {
  const guesses: Guesses = {};
  const unused = new Set(columns);
  const candidates = (fits: (cell: string) => boolean): Column[] =>
    [...unused].filter((column) => mostlyFits(column, fits));
  const take = (field: Field, chosen: Column[]): void => {
    if (chosen.length > 0) guesses[field] = chosen;
    for (const column of chosen) unused.delete(column);
  };

  for (const [field, fits, ...patterns] of HINTS) {
    const fitting = candidates(fits);
    const named = patterns.flatMap((pattern) =>
      fitting.filter((column) => new RegExp(`^(${pattern})$`).test(bareHeader(column))),
    );
    take(field, named.slice(0, 1));
  }
  const fees = candidates(isMoney).filter(
    (it) => FEE_HEADER.test(bareHeader(it)) && !NOT_A_FEE_HEADER.test(plainHeader(it.header)),
  );
  const total = fees.find((column) => TOTAL_FEE_HEADER.test(bareHeader(column)));
  take("fee", total === undefined ? fees : [total]);

  // A field that every table needs, and that no header names, takes the first column that fits.
  const withNoEmptyCell = (fits: (cell: string) => boolean): Column[] =>
    candidates(fits).filter((column) => column.cells.length > 0 && !column.cells.includes(""));
  if (!guesses.paidAt) {
    take("paidAt", withNoEmptyCell((it) => /\D/.test(it) && isDate(it)).slice(0, 1));
  }
  if (!guesses.transactionSn) {
    const unique = withNoEmptyCell((cell) => /^[\w#/-]+$/.test(cell) && /\d/.test(cell)).filter(
      ({ cells }) => new Set(cells).size * 2 > cells.length,
    );
    take(
      "transactionSn",
      unique.filter((it) => !/balance|saldo|残高/.test(bareHeader(it))).slice(0, 1),
    );
  }
  if (!guesses.amount && !guesses.credit && !guesses.debit) {
    take("amount", withNoEmptyCell(isMoney).slice(0, 1));
  }
  // A bank's line with no reference goes by its description.
  guesses.transactionSn ??= guesses.note;
  return guesses;
}
