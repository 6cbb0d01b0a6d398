// The audit desk's operations on cases and runs, which the HTTP API and the command both call.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { SurgegateError } from "../../contracts/errors.ts";
import type {
  CaseClass,
  CaseDetail,
  CasePage,
  CaseQuery,
  Resolution,
  Run,
  RunPage,
} from "../../contracts/messages/reconcile.ts";
import { listCases, showCase } from "./cases.ts";
import { type DeskDatabase, openDeskDatabase } from "./database.ts";
import { type ReconcilePaths, reconcilePaths, takeRunLock } from "../data-folder.ts";
import { resolveCase } from "./resolve.ts";
import { declareRestoreIfCopied } from "./restores.ts";
import { listRuns, readRun } from "./runs.ts";

export class Desk {
  readonly #paths: ReconcilePaths;
  readonly #db: DeskDatabase;
  /** Resolutions wait for each other, because each takes the run lock and a second would be refused. */
  #lastResolution: Promise<unknown> = Promise.resolve();

  private constructor(paths: ReconcilePaths, db: DeskDatabase) {
    this.#paths = paths;
    this.#db = db;
  }

  static async open(paths: ReconcilePaths): Promise<Desk> {
    const db = await openDeskDatabase(paths.desk);
    await declareRestoreIfCopied(db, paths.desk);
    return new Desk(paths, db);
  }

  cases(query: CaseQuery): Promise<CasePage> {
    return listCases(this.#db, query);
  }

  case(id: number): Promise<CaseDetail> {
    return showCase(this.#db, id);
  }

  /** Resolves all of the cases or none. It is refused during a run, which may be paying the sale. */
  resolve(ids: readonly number[], resolution: Resolution, actor: string): Promise<CaseDetail[]> {
    const resolved = this.#lastResolution.then(async () => {
      using _lock = takeRunLock(this.#paths);
      const author = { actor, at: new Date().toISOString() };
      return await this.#db.transaction().execute(async (trx) => {
        const cases: CaseDetail[] = [];
        for (const id of ids) cases.push(await resolveCase(trx, id, resolution, author));
        return cases;
      });
    });
    this.#lastResolution = resolved.catch(() => {});
    return resolved;
  }

  /**
   * Resolves every open case of a class. A case stays open if another case of its payment was
   * dismissed, because a person must first check whether the payment was settled by hand.
   */
  async resolveClass(
    caseClass: CaseClass,
    resolution: Pick<Resolution, "decision" | "reason">,
    actor: string,
  ): Promise<{ cases: CaseDetail[]; leftOpen: number[] }> {
    const { cases } = await this.cases({ status: "open", class: caseClass, after: 0, limit: 1e9 });
    const chosen: number[] = [];
    const leftOpen: number[] = [];
    for (const { id } of cases) {
      if ((await this.case(id)).needsOverride) leftOpen.push(id);
      else chosen.push(id);
    }
    return { cases: await this.resolve(chosen, resolution, actor), leftOpen };
  }

  runs(before?: number): Promise<Pick<RunPage, "runs" | "next">> {
    return listRuns(this.#db, before);
  }

  async run(id: number): Promise<Run> {
    const run = await readRun(this.#db, id);
    if (run === undefined) throw new SurgegateError("unknown_run", `there is no run ${id}`);
    return run;
  }

  /** Why the last attempt at a run failed, whether the service or a command started it. */
  async lastError(): Promise<string | null> {
    const row = await this.#db.selectFrom("desk").select("last_error").executeTakeFirst();
    return row?.last_error ?? null;
  }

  reportsFolderOf(run: number): string {
    return join(this.#paths.reports, String(run));
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#db.destroy();
  }
}

/** Opens the desk in a data folder, and refuses a folder in which no run has been made. */
export async function openDesk(dataDir: string): Promise<Desk> {
  const paths = reconcilePaths(dataDir);
  if (existsSync(paths.desk)) return Desk.open(paths);
  throw new SurgegateError("no_desk", `nothing has been reconciled in ${dataDir}; check --data`);
}
