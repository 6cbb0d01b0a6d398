// The audit desk's operations on cases and runs, which the HTTP API and the command both call.
import { existsSync } from "node:fs";
import { SurgegateError } from "../../contracts/errors.ts";
import type {
  CaseDetail,
  CasePage,
  CaseQuery,
  Run,
  RunPage,
} from "../../contracts/messages/reconcile.ts";
import type { DeskSummary } from "../../contracts/messages/resolutions.ts";
import { type ReconcilePaths, reconcilePaths } from "../data-folder.ts";
import { PayoutHistory } from "../payout-history/payout-history.ts";
import type { FileStores } from "../payout-history/stored-files.ts";
import { listCases, showCase } from "./cases.ts";
import { type DeskDatabase, openDeskDatabase } from "./database.ts";
import {
  type ApprovalLimit,
  approvalLimit,
  setApprovalLimit,
  tightenApprovalLimit,
} from "./resolutions/approval-limit.ts";
import { Resolutions } from "./resolutions/resolutions.ts";
import { listResolutions } from "./resolutions/stored.ts";
import { declareRestoreIfCopied } from "./restores.ts";
import { listRuns, readRun } from "./runs.ts";

export class Desk {
  readonly resolutions: Resolutions;
  readonly #paths: ReconcilePaths;
  readonly #db: DeskDatabase;

  private constructor(paths: ReconcilePaths, db: DeskDatabase) {
    this.#paths = paths;
    this.#db = db;
    this.resolutions = new Resolutions(paths, db);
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

  async summary(booksCurrency: string | undefined): Promise<DeskSummary> {
    const db = this.#db;
    const ofCases = await db
      .selectFrom("cases")
      .select("currency")
      .distinct()
      .orderBy("currency")
      .execute();
    const currencies = new Set([booksCurrency, ...ofCases.map(({ currency }) => currency)]);
    const waiting = { status: "awaiting_approval", offset: 0, limit: 1 } as const;
    return {
      currencies: [...currencies].filter((currency) => currency !== undefined),
      secondApprovalAbove: await approvalLimit(db),
      awaitingApproval: (await listResolutions(db, waiting, undefined)).total,
    };
  }

  setApprovalLimit(limit: ApprovalLimit): Promise<boolean> {
    return setApprovalLimit(this.#db, limit);
  }

  tightenApprovalLimit(limit: ApprovalLimit): Promise<void> {
    return tightenApprovalLimit(this.#db, limit);
  }

  payoutHistory({ loaded, secrets, log }: Omit<FileStores, "paths">): PayoutHistory {
    return new PayoutHistory(this.#db, { loaded, secrets, log, paths: this.#paths });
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
