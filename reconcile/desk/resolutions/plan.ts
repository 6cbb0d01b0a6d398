// Works out which of the selected cases a decision would resolve, before anything is recorded.
import { SurgegateError } from "../../../contracts/errors.ts";
import type { Preview, Selection } from "../../../contracts/messages/resolutions.ts";
import { matchesFilter } from "../case-filter.ts";
import type { DeskDatabase } from "../database.ts";
import { approvalLimit, approvalRule } from "./approval-limit.ts";
import {
  describeDecision,
  objectionError,
  objection,
  type Objection,
  objectionTo,
} from "./checks.ts";
import { type Choice, effectOf, sumAtStake } from "./effect.ts";
import { type LookAlike, lookAlikeFinder } from "./look-alikes.ts";
import { digestOf, hasIdIn, selectCases, type SelectedCase } from "./selection.ts";

const LEFT_OUT_SHOWN = 20;

export interface Plan {
  cases: SelectedCase[];
  leftOut: { id: number; objection: Objection }[];
  choice: Choice;
  approvalRule: string | null;
  /** Set only if one case was selected. Among several, a case with a look-alike is objected to. */
  lookAlike: LookAlike | undefined;
}

export const isOneCase = (selection: Selection): boolean =>
  Array.isArray(selection) && selection.length === 1;

const mayBeSameSale = (id: number | undefined, lookAlike: LookAlike): string =>
  `case ${id} may be the same sale as case ${lookAlike.id} under another id`;

/**
 * A bulk decision leaves out each case that cannot take it, and takes neither an amount nor an
 * override. Any other is about cases that a person has each looked at, and one such case refuses all.
 */
export async function planResolution(
  db: DeskDatabase,
  selection: Selection,
  choice: Choice,
  { isBulk }: { isBulk: boolean },
): Promise<Plan> {
  if (isBulk && (choice.amount !== undefined || choice.override)) {
    throw new SurgegateError("bad_decision", "an amount or an override is for one case at a time");
  }
  const lookAlikeOf = choice.decision === "dismiss" ? undefined : await lookAlikeFinder(db);
  const plan: Plan = { cases: [], leftOut: [], choice, approvalRule: null, lookAlike: undefined };
  for (const found of await selectCases(db, selection)) {
    const lookAlike = lookAlikeOf?.(found);
    let objected = objectionTo(found, choice);
    // Nobody would notice a look-alike among many cases, but two equal sales do happen.
    if (isOneCase(selection)) {
      plan.lookAlike = lookAlike;
    } else if (lookAlike !== undefined) {
      const why = `${mayBeSameSale(found.id, lookAlike)}, so decide it by itself`;
      objected ??= objection("bad_decision", why);
    }
    if (objected === undefined) plan.cases.push(found);
    else if (isBulk) plan.leftOut.push({ id: found.id, objection: objected });
    else throw await objectionError(db, objected);
  }
  plan.approvalRule = approvalRule(await approvalLimit(db), sumAtStake(plan.cases, choice));
  return plan;
}

export function warningOf({ cases: [found], lookAlike }: Plan): string | null {
  if (lookAlike === undefined) return null;
  const advice = "If it is, pay or reverse only one, and dismiss the other";
  return `${mayBeSameSale(found?.id, lookAlike)}. ${advice}`;
}

/**
 * Without a preview, a warning is read only after the decision, which cannot be undone. So a decision
 * that could move a sale's money for the second time is refused until it is an override.
 */
export async function checkWithoutPreview(db: DeskDatabase, plan: Plan): Promise<void> {
  const { cases, lookAlike, choice } = plan;
  if (!lookAlike?.isDecided || choice.override) return;
  throw new SurgegateError(
    "override_needed",
    `${mayBeSameSale(cases[0]?.id, lookAlike)}, in which ${await describeDecision(db, lookAlike.id)}. ` +
      `If it is, dismiss it. To ${choice.decision} it all the same, confirm an override (with the command, --override).`,
  );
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
    warning: warningOf(plan),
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
