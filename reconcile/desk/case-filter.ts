// Turns a person's filter of cases into SQL. The list and a bulk resolution use the same one, so
// what is resolved is what was listed.
import { type Expression, expressionBuilder, sql, type SqlBool } from "kysely";
import type { CaseFilter } from "../../contracts/messages/reconcile.ts";
import { caseInsensitiveGlob } from "./case-insensitive-glob.ts";
import type { DeskTables } from "./tables.ts";

/** A payment is also found by a till's serial or a bank's reference, which its evidence holds. */
function hasIdWith(text: string): Expression<SqlBool> {
  const pattern = `*${caseInsensitiveGlob(text)}*`;
  return sql`(subject GLOB ${pattern} OR EXISTS (
    SELECT 1 FROM json_each(evidence) WHERE value ->> 'reference' GLOB ${pattern}))`;
}

function isInResolution(id: number): Expression<SqlBool> {
  return sql`cases.id IN (SELECT value FROM resolutions, json_each(case_ids) WHERE resolutions.id = ${id})`;
}

export function matchesFilter(filter: CaseFilter): Expression<SqlBool> {
  const eb = expressionBuilder<DeskTables, "cases">();
  const { subject, currency, search, merchant, from, to, minAmount, maxAmount, resolution } =
    filter;
  const status = filter.status === "all" ? undefined : filter.status;
  const size = sql<number>`abs(amount)`;
  const conditions = [
    // A column whose value is undefined is left out.
    eb.and({ status, class: filter.class, subject, currency }),
    search !== undefined && hasIdWith(search),
    merchant !== undefined && sql<SqlBool>`merchant GLOB ${caseInsensitiveGlob(merchant)}`,
    from !== undefined && eb("day", ">=", from),
    to !== undefined && eb("day", "<=", to),
    minAmount !== undefined && eb(size, ">=", minAmount),
    maxAmount !== undefined && eb(size, "<=", maxAmount),
    resolution !== undefined && isInResolution(resolution),
  ];
  return eb.and(conditions.filter((condition) => condition !== false));
}
