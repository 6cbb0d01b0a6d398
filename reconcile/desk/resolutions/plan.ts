// Works out which of the selected cases a decision would resolve, before anything is recorded.
import { SurgegateError } from "../../../contracts/errors.ts";
import type { Preview, Selection } from "../../../contracts/messages/resolutions.ts";
import { matchesFilter } from "../case-filter.ts";
import type { DeskDatabase } from "../database.ts";
import { approvalLimit, approvalRule } from "./approval-limit.ts";
import { describeDecision, errorOf, objection, type Objection, objectionTo } from "./checks.ts";
import { type Choice, effectOf, sumAtStake } from "./effect.ts";
import { lookAlikeFinder } from "./look-alikes.ts";
import { digestOf, hasIdIn, selectCases, type SelectedCase } from "./selection.ts";

const LEFT_OUT_SHOWN = 20;

export interface Plan {
  cases: SelectedCase[];
  leftOut: { id: number; objection: Objection }[];
  choice: Choice;
  approvalRule: string | null;
  warning: string | null;
}

/**
 * `named` is for cases that a person has each looked at: one that cannot take the decision refuses
 * them all. `bulk` leaves such a case out, and takes neither an amount nor an override.
 */
export type Manner = "named" | "bulk";

export function mannerOf(selection: Selection): Manner {
  return Array.isArray(selection) && selection.length === 1 ? "named" : "bulk";
}

export async function planResolution(
  db: DeskDatabase,
  selection: Selection,
  choice: Choice,
  manner: Manner,
): Promise<Plan> {
  if (manner === "bulk" && (choice.amount !== undefined || choice.override)) {
    throw new SurgegateError("bad_decision", "an amount or an override is for one case at a time");
  }
  const lookAlikeOf = choice.decision === "dismiss" ? undefined : await lookAlikeFinder(db);
  const isAlone = mannerOf(selection) === "named";
  const cases: Plan["cases"] = [];
  const leftOut: Plan["leftOut"] = [];
  let warning: string | null = null;
  for (const found of await selectCases(db, selection)) {
    const lookAlike = lookAlikeOf?.(found);
    let objected = objectionTo(found, choice);
    // Nobody would notice a look-alike among many cases, but two equal sales do happen.
    if (lookAlike !== undefined) {
      const doubt = `case ${found.id} may be the same sale as case ${lookAlike} under another id`;
      if (isAlone) warning = `${doubt}. If it is, pay or reverse only one, and dismiss the other`;
      else objected ??= objection("bad_decision", `${doubt}, so decide it by itself`);
    }
    if (objected === undefined) cases.push(found);
    else if (manner === "bulk") leftOut.push({ id: found.id, objection: objected });
    else throw await errorOf(db, objected);
  }
  const rule = approvalRule(await approvalLimit(db), sumAtStake(cases, choice));
  return { cases, leftOut, choice, approvalRule: rule, warning };
}

export async function previewOf(db: DeskDatabase, plan: Plan): Promise<Preview> {
  const first: Preview["leftOut"]["first"] = [];
  for (const left of plan.leftOut.slice(0, LEFT_OUT_SHOWN)) {
    first.push({ id: left.id, why: await left.objection.explain(db) });
  }
  const { lastSeq } = await db
    .selectFrom("trail")
    .select(db.fn.max("seq").as("lastSeq"))
    .executeTakeFirstOrThrow();
  return {
    count: plan.cases.length,
    effect: effectOf(plan.cases, plan.choice),
    leftOut: { count: plan.leftOut.length, first },
    approvalRule: plan.approvalRule,
    warning: plan.warning,
    // The end of the trail is included, so that a refusal can say who has decided what since.
    version: `${lastSeq ?? 0}.${digestOf(plan.cases)}`,
  };
}

/** Refuses a plan whose cases are not exactly those that the person confirmed. */
export async function checkVersion(
  db: DeskDatabase,
  selection: Selection,
  plan: Plan,
  version: string,
): Promise<void> {
  const [lastSeq, digest] = version.split(".");
  if (digest === digestOf(plan.cases)) return;
  const decided = await db
    .selectFrom("cases")
    .select("id")
    .where(
      Array.isArray(selection)
        ? hasIdIn(selection)
        : matchesFilter({ ...selection, status: "all" }),
    )
    .where("id", "in", (eb) =>
      eb
        .selectFrom("trail")
        .select("case_id")
        .where("seq", ">", Number(lastSeq) || 0)
        .where("action", "in", ["resolved", "cleared", "proposed"]),
    )
    .execute();
  const [first] = decided;
  const others = decided.length > 1 ? `. ${decided.length} of the cases were decided in all` : "";
  const what =
    first === undefined
      ? "the cases or their amounts have changed"
      : `in case ${first.id}, ${await describeDecision(db, first.id)}${others}`;
  throw new SurgegateError("cases_changed", `since the preview, ${what}`);
}
