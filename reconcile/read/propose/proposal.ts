// Proposes a source for an unknown table, with a comment on each setting that the file cannot settle.
import { basename, dirname, extname, join } from "node:path";
import { Document, isScalar, visit } from "yaml";
import type { Field, Side } from "../../../contracts/config/reconcile-sources.ts";
import { decimalsOf, isCurrency } from "../../../contracts/currencies.ts";
import { DATE_ORDERS, parses } from "../cell-kinds.ts";
import { plainWord } from "../mapped/cell-sql.ts";
import { KIND_WORDS, STATUS_WORDS } from "../mapped/mapping.ts";
import { parseTimestamp } from "../times/times.ts";
import { filledCells, guessColumns, type Guesses } from "./guess-columns.ts";
import type { Column } from "./sample.ts";

export interface Proposal {
  name: string;
  /** The source, as it would be written in the config. */
  settings: Record<string, unknown>;
  /** What a person has to check, by setting. */
  checks: Record<string, string>;
}

export interface ProposalContext {
  /** The file's path, relative to the config. */
  file: string;
  encoding: string;
  /** The currency of `reconcile`. */
  currency: string;
}

/** One setting, with what a person has to check about it. */
type Setting = [key: string, value: unknown, check?: string];

const SYMBOLS = {
  "€": "EUR",
  "£": "GBP",
  "¥": "JPY",
  "￥": "JPY",
  円: "JPY",
  "₹": "INR",
  "₩": "KRW",
};
const REFUND_WORD = /refund|return|chargeback|dispute|revers|erstattung|返/i;
const DEBIT_WORD = /^(debit|dbit|dr?|out|withdrawal|af|soll|出金)$/i;

const moneyColumns = ({ amount = [], credit = [], debit = [], fee = [] }: Guesses): Column[] => [
  ...amount,
  ...credit,
  ...debit,
  ...fee,
];

function sideOf(guesses: Guesses, columns: Column[]): Side {
  if (guesses.userId && guesses.merchantId) return "platform";
  const hasBalance = columns.some(({ header }) => /balance|saldo|残高/i.test(header));
  return guesses.credit || guesses.debit || guesses.fee || guesses.batch || hasBalance
    ? "bank"
    : "merchant";
}

/** The file's date becomes `{day}`, so that the pattern finds the next day's file too. */
function filesPattern(file: string): string {
  const withDay = basename(file).replace(/(?<!\d)20\d\d([-_.]?)[01]\d\1[0-3]\d(?!\d)/, "{day}");
  return join(dirname(file), withDay);
}

function dateOrder({ paidAt }: Guesses): Setting[] {
  const dates = [...new Set(filledCells(paidAt))];
  const readsAll = (order?: string): boolean =>
    dates.every((date) => parses(() => parseTimestamp(date, { dateOrder: order })));
  // The order is given even if these dates do not need it, because another day's dates will.
  if (readsAll() && !dates.some((date) => /^\d\d?[-/.]\d\d?[-/.]\d/.test(date))) return [];
  const orders = DATE_ORDERS.filter(readsAll);
  const likeliest = orders.find((it) => it === (dates[0]?.includes("/") ? "mdy" : "dmy"));
  const check = orders.length > 1 ? `the dates fit ${orders.join(" and ")}` : undefined;
  return orders.length === 0 ? [] : [["dateOrder", likeliest ?? orders[0], check]];
}

function decimalMark(guesses: Guesses): Setting[] {
  const amounts = filledCells(moneyColumns(guesses));
  if (amounts.some((it) => /,\d\d?\D*$/.test(it))) return [["decimalMark", ","]];
  if (!amounts.some((it) => /\.\d{3}\D*$/.test(it))) return [];
  if (amounts.some((it) => /\.\d\d?\D*$/.test(it))) return [["decimalMark", "."]];
  return [["decimalMark", ",", "this reads 1.200 as 1200"]];
}

function currency(guesses: Guesses, usual: string): Setting[] {
  if (guesses.currency) return [];
  const columns = moneyColumns(guesses);
  const amounts = filledCells(columns).slice(0, 100);
  const text = [...columns.map((it) => it.header), ...amounts].join(" ");
  const named =
    text.match(/\b[A-Z]{3}\b/g)?.find(isCurrency) ??
    Object.entries(SYMBOLS).find(([symbol]) => text.includes(symbol))?.[1];
  if (named !== undefined) return [["currency", named]];
  const hasCents = text.includes("$") || amounts.some((it) => /[.,](?!00)\d\d?\D*$/.test(it));
  if (!hasCents || decimalsOf(usual) > 0) return [];
  const guess = amounts.some((it) => /,\d\d\D*$/.test(it)) ? "EUR" : "USD";
  return [["currency", guess, `the file names no currency, and ${usual} has no decimals`]];
}

function unknownWords(columns: Column[] | undefined, known: Record<string, string>): string[] {
  const words = new Set(Object.values(known).join(" ").split(" "));
  return [...new Set(filledCells(columns))].filter((word) => !words.has(plainWord(word)));
}

function statusesAndKinds(guesses: Guesses): Setting[] {
  const settings: Setting[] = [];
  const statuses = unknownWords(guesses.status, STATUS_WORDS);
  if (statuses.length > 0) {
    const check = "move each word to completed or failed; nothing is paid while it is pending";
    settings.push(["statuses", { pending: statuses }, check]);
  }
  const kinds = unknownWords(guesses.kind, KIND_WORDS);
  if (kinds.length > 0) {
    // Beside the H of Haben, S stands for Soll, and not for a sale.
    const isRefund = (word: string): boolean =>
      REFUND_WORD.test(word) || DEBIT_WORD.test(word) || (word === "S" && kinds.includes("H"));
    const byKind = Object.groupBy(kinds, (word) => (isRefund(word) ? "refund" : "sale"));
    const check = "a refund is any money that goes out; leave out other rows with only";
    settings.push(["kinds", { ...byKind }, check]);
  }
  return settings;
}

function itemRows({ transactionSn: [ids] = [], amount: [amounts] = [], kind }: Guesses): Setting[] {
  const isNegative = (row: number): boolean => /^\D*[-−▲(]/.test(amounts?.cells[row] ?? "");
  const sales = ids?.cells.filter((_, row) => !isNegative(row)) ?? [];
  if (kind !== undefined || new Set(sales).size === sales.length) return [];
  return [["itemRows", true, "rows share an id, so they are added up as the items of one sale"]];
}

/** The fields that a side has no use for. */
const UNUSED: Record<Side, Field[]> = {
  platform: [],
  merchant: ["userId", "method"],
  bank: ["userId", "method", "merchantId"],
};

/** Undefined if the table has nothing like an id, a date or an amount. */
export function propose(columns: Column[], context: ProposalContext): Proposal | undefined {
  const guesses = guessColumns(columns);
  const amount = guesses.amount ?? guesses.credit ?? guesses.debit;
  if (!guesses.paidAt || !guesses.transactionSn || !amount) return undefined;
  const side = sideOf(guesses, columns);
  const headers = Object.entries(guesses)
    .filter(([field]) => !UNUSED[side].includes(field as Field))
    .map(([field, chosen]) => {
      const names = chosen.map((column) => column.header);
      return [field, names.length === 1 ? names[0] : { sum: names }];
    });
  const needsMerchant = side !== "bank" && !guesses.merchantId;
  const merchant: Setting = [
    "defaults",
    { merchantId: "MERCHANT" },
    "give the merchant's id, or put {merchant} in files",
  ];
  const settings: Setting[] = [
    ["side", side, "whose records these are: platform, bank or merchant"],
    ["format", "csv"],
    ["files", filesPattern(context.file)],
    ...(context.encoding === "utf-8" ? [] : [["encoding", context.encoding] satisfies Setting]),
    ["columns", Object.fromEntries(headers), "each is a guess, from its header or its cells"],
    ...(needsMerchant ? [merchant] : []),
    ...currency(guesses, context.currency),
    ...decimalMark(guesses),
    ...dateOrder(guesses),
    ...statusesAndKinds(guesses),
    ...(side === "bank" ? [] : itemRows(guesses)),
  ];
  const stem = basename(context.file, extname(context.file)).toLowerCase();
  return {
    name: /^[a-z]{2,30}/.exec(stem)?.[0] ?? side,
    settings: Object.fromEntries(settings.map(([key, value]) => [key, value])),
    checks: Object.fromEntries(settings.flatMap(([key, , check]) => (check ? [[key, check]] : []))),
  };
}

/** The entry to paste under `reconcile.sources`. */
export function proposalYaml({ name, settings, checks }: Proposal): string {
  const document = new Document({ [name]: settings });
  visit(document, {
    Seq: (_, list) => void (list.flow = true),
    Pair: (_, { key }) => {
      if (!isScalar(key) || !Object.hasOwn(checks, String(key.value))) return;
      key.commentBefore = ` Check: ${checks[String(key.value)]}.`;
    },
  });
  return document.toString({ lineWidth: 0 }).trimEnd();
}
