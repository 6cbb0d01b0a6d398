// `surgegate serve reconcile`: the nightly run, and the audit desk's API.
import { Gauge, type Registry } from "@prometheus-io/client";
import type { CaseClass } from "../contracts/messages/reconcile.ts";
import { CheckedClock } from "../service/clock/checked-clock.ts";
import { every } from "../service/every.ts";
import type { StartService } from "../service/service.ts";
import { deskApi } from "./desk/api/api.ts";
import type { Schedule } from "./desk/api/runs.ts";
import { Desk } from "./desk/desk.ts";
import { createReconcileFolder } from "./data-folder.ts";
import { Scheduler } from "./run/scheduler.ts";

const TICK_MS = 15_000;
const APPLY_CONFIG_MS = 500;

function addGauge(
  registry: Registry,
  name: string,
  help: string,
  read: () => Promise<number>,
): void {
  const gauge: Gauge = new Gauge({
    name: `surgegate_reconcile_${name}`,
    help,
    registers: [registry],
    collect: async () => gauge.set(await read()),
  });
}

export const startReconcile: StartService = async (context) => {
  const { metrics, log } = context;
  const desk = await Desk.open(createReconcileFolder(context.dataDir));
  const clock = await CheckedClock.start("reconcile", context);
  const scheduler = new Scheduler(context, clock.nowMs);
  const schedule = async (): Promise<Schedule> => {
    const status = scheduler.status();
    return { ...status, lastError: status.lastError ?? (await desk.lastError()) };
  };
  const isHealthy = async (): Promise<boolean> => (await schedule()).lastError === null;
  const openCases = async (name?: CaseClass): Promise<number> =>
    (await desk.cases({ status: "open", class: name, after: 0, limit: 1 })).total;

  addGauge(metrics, "open_cases", "Cases that await a person.", openCases);
  addGauge(metrics, "late_sources", "Files that are overdue or were refused.", async () => {
    return (await openCases("missing_file")) + (await openCases("refused_file"));
  });
  addGauge(metrics, "last_run_ok", "0 if the last attempt failed.", async () =>
    Number(await isHealthy()),
  );
  addGauge(
    metrics,
    "last_success_timestamp_seconds",
    "When the last finished run began.",
    async () => {
      const last = (await desk.runs()).runs.find((run) => run.reports.length > 0);
      return last === undefined ? 0 : Date.parse(last.startedAt) / 1000;
    },
  );

  const applyConfig = async (): Promise<void> => {
    const limit = context.loaded().config.reconcile?.secondApprovalAbove ?? null;
    const hasChanged = await desk.setApprovalLimit(limit);
    if (hasChanged) log.warn({ secondApprovalAbove: limit }, "the limit for approvals changed");
  };
  await applyConfig();
  const configLoop = every(APPLY_CONFIG_MS, applyConfig, (error) =>
    log.error({ err: error }, "the limit for approvals could not be stored"),
  );
  const loop = every(
    TICK_MS,
    (signal) => scheduler.tick(signal),
    (error) => log.error({ err: error }, "the nightly run failed, and will be tried again"),
  );
  return {
    api: deskApi(desk, schedule, applyConfig, context),
    checks: async () => ({ nightlyRun: await isHealthy(), clock: clock.isTrusted }),
    stop: async () => {
      await Promise.all([loop.stop(), configLoop.stop(), clock.stop()]);
      await desk[Symbol.asyncDispose]();
    },
  };
};
