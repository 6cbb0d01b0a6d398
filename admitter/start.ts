import type { AdmitterStatus } from "../contracts/messages/admitter.ts";
import { every, type Loop } from "../service/every.ts";
import { createApi } from "../service/http/api.ts";
import type { StartService } from "../service/service.ts";
import { Admitter } from "./admitter.ts";
import { Alerts } from "./alerts/alerts.ts";
import { actionsApi } from "./api/actions.ts";
import { alertsApi } from "./api/alerts.ts";
import { eventReportApi } from "./api/event-report.ts";
import { invitesApi } from "./api/invites.ts";
import { campaignsApi } from "./api/campaigns.ts";
import { filterReportsApi } from "./api/filter-reports.ts";
import { roomsApi } from "./api/rooms.ts";
import { statusApi } from "./api/status.ts";
import { auditApi } from "./api/audit.ts";
import { consoleFilesApi } from "./api/console-files.ts";
import { RoomControls } from "./rooms/controls.ts";
import { signInApi } from "./sign-in/api.ts";
import { BudgetChanges } from "./history/budget-changes.ts";
import { History } from "./history/history.ts";
import { sampleOf } from "./history/sample.ts";
import { registerMetrics } from "./status/metrics.ts";
import { statusOf } from "./status/status.ts";
import { ActionLog } from "./store/action-log.ts";
import { openHistoryDatabase } from "./store/history-database.ts";
import { StateFile } from "./store/state-file.ts";

const SECOND_MS = 1000;
const SAVE_EVERY_MS = 5000;
const TIDY_EVERY_MS = 60_000;

function checksOf({ latency, rooms, signals, campaigns }: AdmitterStatus): Record<string, boolean> {
  const healthy = (parts: { problem: string | null }[]): boolean =>
    parts.every(({ problem }) => problem === null);
  return {
    envoy: latency.health !== "noReports",
    rooms: healthy(rooms),
    signals: healthy(signals),
    sidecar: healthy(campaigns),
  };
}

export const startAdmitter: StartService = async (context) => {
  const { dataDir, log, auth } = context;
  const stopping = new AbortController();
  const file = new StateFile(dataDir);
  const admitter = new Admitter(context, file, await file.read(log), stopping.signal);
  const actions = new ActionLog(dataDir, log);
  await actions.open();
  const database = openHistoryDatabase(dataDir, log);
  const history = new History(database);
  const budgetChanges = new BudgetChanges(database, actions);
  const alerts = new Alerts(context, database);
  registerMetrics(admitter);

  const repeat = (job: string, periodMs: number, run: Parameters<typeof every>[1]): Loop =>
    every(periodMs, run, (err) => log.error({ err }, `could not ${job}`));
  const loops = [
    repeat("read the signals", SECOND_MS, (signal) => admitter.signals.poll(signal)),
    repeat("read the campaigns", SECOND_MS, (signal) => admitter.campaigns.poll(signal)),
    repeat("read the services", SECOND_MS, (signal) => admitter.services.poll(signal)),
    repeat("send the mode", SECOND_MS, () => admitter.removedRooms.sendMode()),
    repeat("save the state", SAVE_EVERY_MS, () => admitter.save()),
    repeat("write the action log", SAVE_EVERY_MS, () => actions.flush()),
    repeat("decide the rate", SECOND_MS, async () => {
      admitter.tick();
      history.add(sampleOf(admitter));
    }),
    repeat("save the history", SECOND_MS, async () => history.saveIfDue()),
    repeat("tidy the history", TIDY_EVERY_MS, async () =>
      history.intervals.tidy(Date.now()) ? 0 : TIDY_EVERY_MS,
    ),
    repeat("log changes of budgets", SECOND_MS, () =>
      budgetChanges.check(statusOf(admitter), context.loaded().config),
    ),
    repeat("check the alerts", SECOND_MS, async () => alerts.check(statusOf(admitter))),
  ];

  const api = createApi();
  api.route("/", filterReportsApi(admitter));
  api.route("/", roomsApi(new RoomControls(admitter, actions), auth));
  api.route("/", statusApi(admitter, history, alerts));
  api.route("/", invitesApi(context, actions));
  api.route("/", eventReportApi(context, history));
  api.route("/", alertsApi(alerts, auth));
  api.route("/", actionsApi(actions, auth));
  api.route("/", campaignsApi(context, actions));
  api.route("/", signInApi(context));
  api.route("/", consoleFilesApi());
  api.route("/", auditApi(context));
  return {
    api,
    checks: () => ({
      ...checksOf(statusOf(admitter)),
      stateFile: file.writes.isWritable,
      actionLog: actions.writes.isWritable,
      history: history.isWritable,
      webhooks: alerts.statuses().every(({ problem }) => problem === null),
    }),
    isReady: () => file.writes.isWritable && actions.writes.isWritable,
    stop: async () => {
      stopping.abort();
      await Promise.all(loops.map((loop) => loop.stop()));
      using _database = database;
      await Promise.all([admitter.save(), actions.flush(), alerts.stop()]);
      history.save();
    },
  };
};
