// The audit desk, as the API and the command use it.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { SurgegateError } from "../../contracts/errors.ts";
import type {
  CaseDetail,
  CasePage,
  CaseQuery,
  Resolution,
  Run,
  RunPage,
} from "../../contracts/messages/reconcile.ts";
import { listCases, resolveCase, showCase } from "./cases.ts";
import { DeskDatabase } from "./database.ts";
import { type Home, homeIn, takeLock } from "./home.ts";
import { listRuns, readRun } from "./runs.ts";

export class Desk {
  readonly #home: Home;
  readonly #db: DeskDatabase;
  #lastResolution: Promise<unknown> = Promise.resolve();

  constructor(home: Home) {
    this.#home = home;
    this.#db = new DeskDatabase(home.desk);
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
      using _lock = takeLock(this.#home);
      const signed = { actor, at: new Date().toISOString() };
      return await this.#db.transaction(() =>
        ids.map((id) => resolveCase(this.#db, id, resolution, signed)),
      );
    });
    this.#lastResolution = resolved.catch(() => {});
    return resolved;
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
    return join(this.#home.reports, String(run));
  }

  [Symbol.dispose](): void {
    this.#db[Symbol.dispose]();
  }
}

/** The desk that runs with this data folder have filled. */
export function openDesk(dataDir: string): Desk {
  const home = homeIn(dataDir);
  if (existsSync(home.desk)) return new Desk(home);
  throw new SurgegateError("no_desk", `nothing has been reconciled in ${dataDir}; check --data`);
}
