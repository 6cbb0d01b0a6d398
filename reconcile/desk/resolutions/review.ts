// What becomes of a resolution that awaits a second person: it is approved, rejected or withdrawn, or
// it lapses. The caller must hold the run lock and pass a transaction.
import { SurgegateError } from "../../../contracts/errors.ts";
import type { DeskDatabase } from "../database.ts";
import { addToTrails, type Author, resolveCases } from "./record.ts";
import { digestOf, hasIdIn, selectCases } from "./selection.ts";
import { isAuthor, readResolution, type StoredResolution } from "./stored.ts";

const caseIdsOf = (resolution: StoredResolution): number[] =>
  JSON.parse(resolution.case_ids) as number[];

type Outcome = "approved" | "rejected" | "withdrawn" | "lapsed";

async function conclude(
  db: DeskDatabase,
  resolution: StoredResolution,
  outcome: Outcome,
  { actor, at, reason }: { actor: string; at: string; reason: string | null },
): Promise<StoredResolution> {
  const ids = caseIdsOf(resolution);
  const status = outcome === "approved" ? "recorded" : outcome;
  await db
    .updateTable("resolutions")
    .set({ status, reviewer: actor, reviewed_at: at, review_reason: reason })
    .where("id", "=", resolution.id)
    .execute();
  await db.updateTable("cases").set({ awaits_resolution: null }).where(hasIdIn(ids)).execute();
  const entry = { at, actor, action: outcome, reason: reason ?? `proposed by ${resolution.actor}` };
  await addToTrails(db, resolution, ids, entry);
  return readResolution(db, resolution.id);
}

/** An approval is of exactly what was proposed, so a proposal lapses when any of its cases changes. */
export async function lapseChangedProposals(
  db: DeskDatabase,
  actor: string,
  at: string,
): Promise<void> {
  const waiting = await db
    .selectFrom("resolutions")
    .selectAll()
    .where("status", "=", "awaiting_approval")
    .execute();
  for (const resolution of waiting) {
    if (digestOf(await selectCases(db, caseIdsOf(resolution))) === resolution.digest) continue;
    const reason = "a case changed before the decision was approved, so it must be made again";
    await conclude(db, resolution, "lapsed", { actor, at, reason });
  }
}

function checkIsWaiting({ id, status, reviewer, review_reason: reason }: StoredResolution): void {
  if (status === "awaiting_approval") return;
  const outcomes = {
    recorded: reviewer === null ? "needs no approval" : `was already approved by ${reviewer}`,
    rejected: `was already rejected by ${reviewer}, with the reason ${JSON.stringify(reason)}`,
    withdrawn: `was withdrawn by ${reviewer}, with the reason ${JSON.stringify(reason)}`,
    lapsed: `has lapsed: ${reason}`,
  };
  throw new SurgegateError("not_awaiting_approval", `resolution ${id} ${outcomes[status]}`);
}

function checkIsSignedIn({ person }: Author): void {
  if (person !== undefined) return;
  const message =
    "only a person who has signed in to the console with their own account can review a decision; a token cannot";
  throw new SurgegateError("sign_in_needed", message);
}

/** Call `lapseChangedProposals` first. */
export async function approve(db: DeskDatabase, id: number, by: Author): Promise<StoredResolution> {
  checkIsSignedIn(by);
  const proposal = await readResolution(db, id);
  checkIsWaiting(proposal);
  if (isAuthor(proposal, by.person)) {
    throw new SurgegateError(
      "same_person",
      "you made this decision, so another person must approve it",
    );
  }
  const at = new Date().toISOString();
  const approved = await conclude(db, proposal, "approved", { actor: by.name, at, reason: null });
  await resolveCases(db, approved, await selectCases(db, caseIdsOf(approved)), at);
  return approved;
}

export async function reject(
  db: DeskDatabase,
  id: number,
  reason: string,
  by: Author,
): Promise<StoredResolution> {
  const proposal = await readResolution(db, id);
  checkIsWaiting(proposal);
  const outcome = isAuthor(proposal, by.person) ? "withdrawn" : "rejected";
  return conclude(db, proposal, outcome, { actor: by.name, at: new Date().toISOString(), reason });
}
