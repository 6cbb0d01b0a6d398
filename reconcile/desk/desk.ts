// The audit desk, as the API and the command use it.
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
import { DeskDatabase } from "./database.ts";
import { type ReconcilePaths, reconcilePaths, takeRunLock } from "../data-folder.ts";
import { resolveCase } from "./resolve.ts";
import { declareRestoreIfCopied } from "./restores.ts";
import { listRuns, readRun } from "./runs.ts";

export class Desk {
  readonly #paths: ReconcilePaths;
  readonly #db: DeskDatabase;
  #lastResolution: Promise<unknown> = Promise.resolve();

  constructor(paths: ReconcilePaths) {
    this.#paths = paths;
    this.#db = new DeskDatabase(paths.desk);
    declareRestoreIfCopied(this.#db, paths.desk);
  }

  cases(query: CaseQuery): CasePage {
    return listCases(this.#db, query);
  }

  case(id: number): CaseDetail {
    return showCase(this.#db, id);
  }

  /** Resolves all of them or none. It is refused during a run, which may be paying the same sale. */
  resolve(ids: readonly number[], resolution: Resolution, actor: string): Promise<CaseDetail[]> {
    const resolved = this.#lastResolution.then(async () => {
      using _lock = takeRunLock(this.#paths);
      const signed = { actor, at: new Date().toISOString() };
      return await this.#db.transaction(() =>
        ids.map((id) => resolveCase(this.#db, id, resolution, signed)),
      );
    });
    this.#lastResolution = resolved.catch(() => {});
    return resolved;
  }

  /**
   * Resolves every open case of a class. One whose payment had a case dismissed is left open, since
   * a person must look at its history first.
   */
  async resolveClass(
    caseClass: CaseClass,
    resolution: Pick<Resolution, "decision" | "reason">,
    actor: string,
  ): Promise<{ cases: CaseDetail[]; leftOpen: number[] }> {
    const query = { status: "open", class: caseClass, after: 0, limit: 1e9 } as const;
    const ids = this.cases(query).cases.map(({ id }) => id);
    const { chosen = [], leftOpen = [] } = Object.groupBy(ids, (id) =>
      this.case(id).needsOverride ? "leftOpen" : "chosen",
    );
    return { cases: await this.resolve(chosen, resolution, actor), leftOpen };
  }

  runs(before?: number): Pick<RunPage, "runs" | "next"> {
    return listRuns(this.#db, before);
  }

  run(id: number): Run {
    const run = readRun(this.#db, id);
    if (run === undefined) throw new SurgegateError("unknown_run", `there is no run ${id}`);
    return run;
  }

  /** Why the last attempt failed, whoever started it. */
  lastError(): string | null {
    return (
      this.#db.get<{ last_error: string | null }>("SELECT last_error FROM desk")?.last_error ?? null
    );
  }

  reportsOf(run: number): string {
    return join(this.#paths.reports, String(run));
  }

  [Symbol.dispose](): void {
    this.#db[Symbol.dispose]();
  }
}

/** The desk that runs with this data folder have filled. */
export function openDesk(dataDir: string): Desk {
  const paths = reconcilePaths(dataDir);
  if (existsSync(paths.desk)) return new Desk(paths);
  throw new SurgegateError("no_desk", `nothing has been reconciled in ${dataDir}; check --data`);
}
