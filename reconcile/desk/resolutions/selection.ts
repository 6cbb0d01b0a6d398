// Loads the cases that a person has selected, with all that a decision on them depends on.
import { hash } from "node:crypto";
import { type Expression, type Selectable, sql, type SqlBool } from "kysely";
import { SurgegateError } from "../../../contracts/errors.ts";
import type { Selection } from "../../../contracts/messages/resolutions.ts";
import { matchesFilter } from "../case-filter.ts";
import type { DeskDatabase } from "../database.ts";
import { dismissedCaseColumn } from "../payment-history.ts";
import type { CasesTable } from "../tables.ts";

const COLUMNS = [
  "id",
  "kind",
  "subject",
  "part",
  "class",
  "mark",
  "status",
  "day",
  "merchant",
  "amount",
  "currency",
  "decisions",
  "paid",
  "awaits_resolution",
] as const;

export type SelectedCase = Pick<Selectable<CasesTable>, (typeof COLUMNS)[number]> & {
  /** Another case of the same payment, which was dismissed and may have been settled by hand. */
  dismissedCase: number | null;
  /** The largest amount that any side's record has, in the case's currency. */
  largestRecord: number;
};

const largestRecordColumn = sql<number>`(
  SELECT coalesce(max(value ->> 'amount'), 0) FROM json_each(evidence)
  WHERE value ->> 'currency' = cases.currency
)`.as("largestRecord");

/** One parameter holds all of the ids, because SQLite limits the number of parameters. */
export function hasIdIn(ids: readonly number[]): Expression<SqlBool> {
  return sql`cases.id IN (SELECT value FROM json_each(${JSON.stringify(ids)}))`;
}

export async function selectCases(db: DeskDatabase, selection: Selection): Promise<SelectedCase[]> {
  const ids = Array.isArray(selection) ? selection : [];
  const cases = await db
    .selectFrom("cases")
    .select([...COLUMNS, dismissedCaseColumn, largestRecordColumn])
    .where(
      Array.isArray(selection) ? hasIdIn(ids) : matchesFilter({ ...selection, status: "open" }),
    )
    .orderBy("id")
    .execute();
  const found = new Set(cases.map(({ id }) => id));
  const unknown = ids.find((id) => !found.has(id));
  if (unknown !== undefined) {
    throw new SurgegateError("unknown_case", `there is no case ${unknown}`);
  }
  return cases;
}

/** Changes whenever these cases change in a way that could change a decision or its money. */
export function digestOf(cases: readonly SelectedCase[]): string {
  const facts = cases.map((found) => ({
    ...found,
    awaits_resolution: null,
    paid: found.paid ?? 0,
  }));
  return hash("sha256", JSON.stringify(facts), "base64url");
}
