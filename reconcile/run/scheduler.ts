// Starts the nightly run. Each tick asks the desk which days are still to do, so a run that was
// missed while the service was down is caught up.
import type { ReconcileConfig } from "../../contracts/config/reconcile.ts";
import { messageOf, SurgegateError } from "../../contracts/errors.ts";
import type { ServiceContext } from "../../service/service.ts";
import { addDays, type Day, dayAt, instantOf } from "../days.ts";
import type { Schedule } from "../desk/api/runs.ts";
import { openDeskDatabase } from "../desk/database.ts";
import { reconcilePaths } from "../data-folder.ts";
import { unfinishedRun } from "../desk/runs.ts";
import { missedDays, reconcile } from "./reconcile.ts";

const RETRY_MS = 10 * 60_000;

type SchedulerContext = Pick<ServiceContext, "loaded" | "dataDir" | "secrets" | "log">;
type Timing = Pick<ReconcileConfig, "at" | "timeZone">;

/** The last day whose run is due, and when the next one's will be. */
export function dueAt(nowMs: number, { at, timeZone }: Timing): { day: Day; nextMs: number } {
  const runOn = (day: Day): number => instantOf(day, `${at.padStart(5, "0")}:00`, timeZone);
  const today = dayAt(nowMs, timeZone);
  const lastRunDay = nowMs >= runOn(today) ? today : addDays(today, -1);
  return { day: addDays(lastRunDay, -1), nextMs: runOn(addDays(lastRunDay, 1)) };
}

export class Scheduler {
  readonly #context: SchedulerContext;
  readonly #nowMs: () => number;
  #running: string | null = null;
  #failure: { message: string; retryMs: number } | undefined;

  constructor(context: SchedulerContext, nowMs = Date.now) {
    this.#context = context;
    this.#nowMs = nowMs;
  }

  #due(): { day: Day; nextMs: number } | undefined {
    const { reconcile: config } = this.#context.loaded().config;
    const isOn =
      config !== undefined && config.at !== "never" && Object.keys(config.sources).length > 0;
    return isOn ? dueAt(this.#nowMs(), config) : undefined;
  }

  status(): Schedule {
    const nextMs = this.#failure?.retryMs ?? this.#due()?.nextMs;
    return {
      running: this.#running,
      lastError: this.#failure?.message ?? null,
      nextRunAt: nextMs === undefined ? null : new Date(nextMs).toISOString(),
    };
  }

  async #hasWork(day: Day): Promise<boolean> {
    await using db = await openDeskDatabase(reconcilePaths(this.#context.dataDir).desk);
    return (await unfinishedRun(db)) !== undefined || (await missedDays(db, day)).length > 0;
  }

  async tick(signal?: AbortSignal): Promise<void> {
    const day = this.#due()?.day;
    if (day === undefined || !(await this.#hasWork(day))) {
      this.#failure = undefined;
      return;
    }
    if (this.#nowMs() < (this.#failure?.retryMs ?? 0)) return;

    const { loaded, dataDir, secrets, log } = this.#context;
    const onProgress = (doing: string): void => {
      this.#running = doing;
      log.debug({ doing }, "reconciling");
    };
    try {
      const options = { loaded: loaded(), dataDir, secrets, day, signal, onProgress };
      const runs = await reconcile({ ...options, nowMs: this.#nowMs });
      this.#failure = undefined;
      for (const run of runs) {
        const { id, payout, reversals, cases } = run;
        log.info({ run: id, day: run.day, payout, reversals, cases }, "a day was reconciled");
      }
    } catch (error) {
      if (error instanceof SurgegateError && error.code === "run_in_progress") return;
      this.#failure = { message: messageOf(error), retryMs: this.#nowMs() + RETRY_MS };
      throw error;
    } finally {
      this.#running = null;
    }
  }
}
