// The fields that narrow the list of cases, and what the API is asked for because of them.
import type { VNode } from "preact";
import { messageOf } from "../../contracts/errors.ts";
import type { Query } from "../shell/use-query.ts";
import { humanize } from "../text/format.ts";
import { parseMoney } from "../text/money.ts";
import { FilterField } from "../ui/filter-field.tsx";
import { CLASSES } from "./labels.tsx";

export type ApiFilter = Record<string, string | number>;

const PLAIN_KEYS = ["class", "search", "merchant", "from", "to", "currency"];
const AMOUNT_KEYS = ["minAmount", "maxAmount"];

/** Returns the reason if an amount cannot be read, and undefined until its currency is known. */
export function apiFilterOf(
  query: Query,
  booksCurrency: string | undefined,
): ApiFilter | string | undefined {
  const filter: ApiFilter = { status: query.status || "open" };
  for (const key of PLAIN_KEYS) if (query[key]) filter[key] = query[key];
  for (const key of AMOUNT_KEYS) {
    if (!query[key]) continue;
    const currency = query.currency || booksCurrency;
    if (currency === undefined) return undefined;
    try {
      Object.assign(filter, { currency, [key]: Math.abs(parseMoney(query[key], currency)) });
    } catch (error) {
      return messageOf(error);
    }
  }
  return filter;
}

interface CaseFilterProps {
  query: Query;
  /** The books' currency comes first. */
  currencies: string[];
  change: (changes: Query) => void;
}

export function CaseFilterFields({ query, currencies, change }: CaseFilterProps): VNode {
  const field = (
    key: string,
  ): { value: string | undefined; onChange: (value: string) => void } => ({
    value: query[key],
    onChange: (value) => change({ [key]: value }),
  });
  const choice = (label: string, key: string, none: string, options: string[][]): VNode => (
    <label>
      {label}
      <select
        aria-label={label}
        value={query[key] ?? ""}
        onChange={(event) => change({ [key]: event.currentTarget.value })}
      >
        <option value="">{none}</option>
        {options.map(([value, text]) => (
          <option key={value} value={value}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
  const keys = [...PLAIN_KEYS, ...AMOUNT_KEYS];
  const currency = query.currency || currencies[0];
  const clear = (): void => change(Object.fromEntries(keys.map((key) => [key, ""])));
  return (
    <search class="card filters">
      <FilterField label="Id" placeholder="Any part of it" {...field("search")} />
      <FilterField label="Merchant" placeholder="Its whole id" {...field("merchant")} />
      {choice(
        "Class",
        "class",
        "Every class",
        CLASSES.map((name) => [name, humanize(name)]),
      )}
      <FilterField label="First day" kind="day" {...field("from")} />
      <FilterField label="Last day" kind="day" {...field("to")} />
      <FilterField
        label="Amount from"
        kind="amount"
        placeholder={currency}
        {...field("minAmount")}
      />
      <FilterField
        label="Amount up to"
        kind="amount"
        placeholder={currency}
        {...field("maxAmount")}
      />
      {currencies.length > 1 &&
        choice(
          "Currency",
          "currency",
          "Any",
          currencies.map((code) => [code, code]),
        )}
      <button type="button" disabled={!keys.some((key) => query[key])} onClick={clear}>
        Clear
      </button>
    </search>
  );
}
