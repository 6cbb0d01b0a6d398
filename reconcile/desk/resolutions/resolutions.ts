// Every way of deciding cases, for the API and the command. Each goes through the same plan, so no
// way skips a check or a second person's approval.
import { SurgegateError } from "../../../contracts/errors.ts";
import type { Resolution } from "../../../contracts/messages/reconcile.ts";
import type {
  Preview,
  PreviewRequest,
  ResolutionPage,
  ResolutionQuery,
  ResolutionRecord,
  ResolutionRequest,
  Selection,
} from "../../../contracts/messages/resolutions.ts";
import { SerialQueue } from "../../../service/serial-queue.ts";
import { type ReconcilePaths, takeRunLock } from "../../data-folder.ts";
import type { DeskDatabase } from "../database.ts";
import {
  checkVersion,
  checkWithoutPreview,
  isOneCase,
  planResolution,
  previewOf,
  warningOf,
} from "./plan.ts";
import { type Author, recordPlan } from "./record.ts";
import { approve, lapseChangedProposals, reject } from "./review.ts";
import { listResolutions, readResolution, type StoredResolution, toRecord } from "./stored.ts";

export interface Resolved {
  /** Undefined if no case took the decision. */
  record: ResolutionRecord | undefined;
  resolvedIds: number[];
  leftOpen: { id: number; why: string }[];
  /** Says that the case may be the same sale as another. */
  warning: string | null;
}

/** What an earlier copy of this request recorded, if one has arrived. */
async function earlierResolution(
  db: DeskDatabase,
  { requestId, version, decision, amount }: ResolutionRequest,
  by: Author,
): Promise<StoredResolution | undefined> {
  const found = await db
    .selectFrom("resolutions")
    .selectAll()
    .where("request_id", "=", requestId)
    .executeTakeFirst();
  if (found === undefined) return undefined;
  const isSameChoice = found.decision === decision && found.amount === (amount ?? null);
  if (isSameChoice && found.actor === by.name && version.endsWith(found.digest)) return found;
  const message = `this requestId was used for resolution ${found.id}, which is another decision`;
  throw new SurgegateError("request_id_reused", message);
}

export class Resolutions {
  readonly #paths: ReconcilePaths;
  readonly #db: DeskDatabase;
  /** Changes wait for each other, because each takes the run lock and a second would be refused. */
  readonly #changes = new SerialQueue();

  constructor(paths: ReconcilePaths, db: DeskDatabase) {
    this.#paths = paths;
    this.#db = db;
  }

  /** A change is refused during a run, which may be paying the same sale. */
  #change<Result>(work: (db: DeskDatabase) => Promise<Result>): Promise<Result> {
    return this.#changes.add(async () => {
      using _lock = takeRunLock(this.#paths);
      // This commits by itself, so that a proposal stays lapsed although its approval is refused.
      await this.#db
        .transaction()
        .execute((db) => lapseChangedProposals(db, "the desk", new Date().toISOString()));
      return await this.#db.transaction().execute(work);
    });
  }

  preview({ cases, ...choice }: PreviewRequest): Promise<Preview> {
    return this.#db
      .transaction()
      .setAccessMode("read only")
      .execute(async (db) =>
        previewOf(db, await planResolution(db, cases, choice, { isBulk: !isOneCase(cases) })),
      );
  }

  /** Records what a preview showed. A request that is sent again gets its first answer. */
  async confirm(request: ResolutionRequest, by: Author): Promise<ResolutionRecord> {
    const { cases, version, decision, amount, override } = request;
    const record = async (db: DeskDatabase): Promise<StoredResolution> => {
      const choice = { decision, amount, override };
      const plan = await planResolution(db, cases, choice, { isBulk: !isOneCase(cases) });
      await checkVersion(db, cases, plan, version);
      return recordPlan(db, plan, request, by);
    };
    // The first look needs no lock, so a repeat gets its answer during a run too.
    const stored =
      (await earlierResolution(this.#db, request, by)) ??
      (await this.#change(async (db) => (await earlierResolution(db, request, by)) ?? record(db)));
    return toRecord(stored, by.person);
  }

  /** Decides without a preview: all of the numbered cases or none, or a filter's cases in bulk. */
  resolve(selection: Selection, resolution: Resolution, by: Author): Promise<Resolved> {
    return this.#change(async (db) => {
      const isBulk = !Array.isArray(selection);
      const plan = await planResolution(db, selection, resolution, { isBulk });
      await checkWithoutPreview(db, plan);
      const leftOpen: Resolved["leftOpen"] = [];
      for (const { id, objection } of plan.leftOut) {
        leftOpen.push({ id, why: await objection.explain(db) });
      }
      // A decision that none of the cases takes is a mistake, which `recordPlan` refuses.
      const isMistake = plan.leftOut.some(({ objection }) => objection.code === "bad_decision");
      if (plan.cases.length === 0 && !isMistake) {
        return { record: undefined, resolvedIds: [], leftOpen, warning: null };
      }
      const record = toRecord(await recordPlan(db, plan, resolution, by), by.person);
      const resolvedIds = plan.cases.map(({ id }) => id);
      return { record, resolvedIds, leftOpen, warning: warningOf(plan) };
    });
  }

  async approve(id: number, by: Author): Promise<ResolutionRecord> {
    return toRecord(await this.#change((db) => approve(db, id, by)), by.person);
  }

  async reject(id: number, reason: string, by: Author): Promise<ResolutionRecord> {
    return toRecord(await this.#change((db) => reject(db, id, reason, by)), by.person);
  }

  /** Waits for changes that have been received, so that a caller who got no answer learns of theirs. */
  async list(query: ResolutionQuery, reader: Author): Promise<ResolutionPage> {
    await this.#changes.settled();
    return listResolutions(this.#db, query, reader.person);
  }

  async get(id: number, reader: Author): Promise<ResolutionRecord> {
    await this.#changes.settled();
    return toRecord(await readResolution(this.#db, id), reader.person);
  }
}
