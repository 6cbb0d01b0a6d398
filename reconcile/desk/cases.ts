// Reads cases for the API and the command, and holds the queries that every writer of a case
// shares.
import type { Selectable, Updateable } from "kysely";
import { SurgegateError } from "../../contracts/errors.ts";
import type {
  Case,
  CaseDetail,
  CasePage,
  CaseQuery,
  Decision,
  Evidence,
  TrailEntry,
} from "../../contracts/messages/reconcile.ts";
import { ADVICE } from "./advice.ts";
import { matchesFilter } from "./case-filter.ts";
import type { DeskDatabase } from "./database.ts";
import type { CaseKey, CasesTable } from "./tables.ts";
import { dismissedCaseColumn, paymentHistory } from "./payment-history.ts";

const SHOWN_COLUMNS = [
  "id",
  "class",
  "status",
  "subject",
  "summary",
  "day",
  "merchant as merchantId",
  "amount",
  "currency",
  "opened_at as openedAt",
  "decisions",
  "awaits_resolution as awaitsResolution",
] as const;

function toCase(row: Omit<Case, "decisions"> & { decisions: string }): Case {
  return { ...row, decisions: row.decisions.split(" ").filter(Boolean) as Decision[] };
}

export async function listCases(db: DeskDatabase, query: CaseQuery): Promise<CasePage> {
  const matching = db.selectFrom("cases").where(matchesFilter(query));
  const rows = await matching
    .select(SHOWN_COLUMNS)
    .where("id", ">", query.after)
    .orderBy("id")
    .limit(query.limit + 1)
    .offset(query.offset ?? 0)
    .execute();
  const count = db.fn.countAll<number>().as("total");
  const { total } = await matching.select(count).executeTakeFirstOrThrow();
  const cases = rows.slice(0, query.limit).map(toCase);
  const next = rows.length > query.limit ? cases.at(-1)?.id : undefined;
  return { cases, total, next: next ?? null };
}

export async function showCase(db: DeskDatabase, id: number): Promise<CaseDetail> {
  const row = await db
    .selectFrom("cases")
    .select([...SHOWN_COLUMNS, "kind", "part", "paid", "evidence", dismissedCaseColumn])
    .where("id", "=", id)
    .executeTakeFirst();
  if (row === undefined) throw new SurgegateError("unknown_case", `there is no case ${id}`);
  const trail = await db
    .selectFrom("trail")
    .select(["at", "actor", "action", "decision", "amount", "reason"])
    .where("case_id", "=", id)
    .orderBy("seq")
    .execute();
  const evidence = JSON.parse(row.evidence) as Evidence[];
  const { kind, part: _part, paid, dismissedCase, ...shown } = row;
  const history = await paymentHistory(db, row, evidence);
  return {
    ...toCase(shown),
    advice: ADVICE[row.class],
    evidence,
    trail,
    paid,
    history,
    takesAmount: kind === "payment",
    needsOverride: dismissedCase !== null,
  };
}

type CaseState = Pick<Selectable<CasesTable>, "id" | "status" | "decision"> & {
  fingerprint: string;
};

/** The newest case with this key. A key gets another case when its problem comes back. */
export function latestCase(db: DeskDatabase, key: CaseKey): Promise<CaseState | undefined> {
  return db
    .selectFrom("cases")
    .select(["id", "status", "decision", "mark as fingerprint"])
    .where("subject", "=", key.subject)
    .where("kind", "=", key.kind)
    .where("part", "=", key.part)
    .where("class", "=", key.class)
    .orderBy("id", "desc")
    .limit(1)
    .executeTakeFirst();
}

export async function updateCase(
  db: DeskDatabase,
  id: number,
  changes: Updateable<CasesTable>,
): Promise<void> {
  await db.updateTable("cases").set(changes).where("id", "=", id).execute();
}

export async function addToTrail(
  db: DeskDatabase,
  caseId: number,
  entry: Omit<TrailEntry, "decision" | "amount"> & Partial<TrailEntry>,
): Promise<void> {
  await db
    .insertInto("trail")
    .values({ case_id: caseId, ...entry })
    .execute();
}
