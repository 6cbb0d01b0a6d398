// Reads the resolutions that the desk has recorded.
import type { Selectable } from "kysely";
import { SurgegateError } from "../../../contracts/errors.ts";
import type {
  Effect,
  ResolutionPage,
  ResolutionQuery,
  ResolutionRecord,
} from "../../../contracts/messages/resolutions.ts";
import type { Person } from "../../../service/identity/caller.ts";
import type { DeskDatabase } from "../database.ts";
import type { ResolutionsTable } from "../tables.ts";

export type StoredResolution = Selectable<ResolutionsTable>;

export async function readResolution(db: DeskDatabase, id: number): Promise<StoredResolution> {
  const found = await db
    .selectFrom("resolutions")
    .selectAll()
    .where("id", "=", id)
    .executeTakeFirst();
  if (found !== undefined) return found;
  throw new SurgegateError("unknown_resolution", `there is no resolution ${id}`);
}

/** One person can have two accounts at a provider, which then often share an email address. */
export function isAuthor(resolution: StoredResolution, person: Person | undefined): boolean {
  if (person === undefined) return false;
  const sharesEmail = person.email !== null && person.email === resolution.person_email;
  return person.id === resolution.person_id || sharesEmail;
}

export function toRecord(stored: StoredResolution, reader: Person | undefined): ResolutionRecord {
  const { id, status, decision, reason, at, reviewer, reviewed_at: reviewedAt } = stored;
  const isReviewed = reviewer !== null && reviewedAt !== null;
  return {
    id,
    status,
    decision,
    reason,
    override: stored.is_override === 1,
    count: stored.case_count,
    effect: JSON.parse(stored.effect) as Effect,
    by: stored.actor,
    at,
    isYours: isAuthor(stored, reader),
    review: isReviewed ? { by: reviewer, at: reviewedAt, reason: stored.review_reason } : null,
  };
}

export async function listResolutions(
  db: DeskDatabase,
  { status, requestId, offset, limit }: ResolutionQuery,
  reader: Person | undefined,
): Promise<ResolutionPage> {
  // A filter whose value is undefined is left out.
  const matching = db
    .selectFrom("resolutions")
    .where((eb) => eb.and({ status, request_id: requestId }));
  const rows = await matching
    .selectAll()
    .orderBy("id", "desc")
    .limit(limit)
    .offset(offset)
    .execute();
  const { total } = await matching
    .select(db.fn.countAll<number>().as("total"))
    .executeTakeFirstOrThrow();
  return { resolutions: rows.map((row) => toRecord(row, reader)), total };
}
