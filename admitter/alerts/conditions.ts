// What there is to alert on, read from the admitter's status. docs/guides/alerts.md lists each type.
import type { Config } from "../../contracts/config/config.ts";
import type {
  AdmitterStatus,
  PolledCampaign,
  RoomStatus,
} from "../../contracts/messages/admitter.ts";
import { showMoney } from "../../contracts/money.ts";
import { formatNumber } from "../../contracts/wording/figures.ts";
import { describeLine } from "../../contracts/wording/line.ts";

export interface Message {
  type: string;
  text: string;
  data: object;
}

export interface Condition {
  /** Stays the same across restarts, such as `queue sale`. */
  key: string;
  /** Undefined while it cannot be known, or while a figure is between its two thresholds. */
  isTrue: boolean | undefined;
  /** How long it must be true before `raised` is sent. */
  afterMs: number;
  raised: Message;
  cleared: Message;
}

const SUSTAINED_MS = 3000;
/** Long enough for a part to restart. */
const SILENT_MS = 10_000;
/** A part that has not been heard since the admitter started may still be starting too. */
const NEVER_HEARD_MS = 60_000;
const LOW_SHARE = 0.1;
/** Refunds return a little to the budget, which must not end the alert and start it again. */
const REPLENISHED_SHARE = 0.12;

function queueCondition(room: RoomStatus): Condition {
  const { name, state, waiting, admitPerSecond, heldBy, reason, problem } = room;
  const data = { room: name, state, waiting, admitPerSecond, reason };
  const isQueueing = waiting > 0 && (state === "queueing" || state === "paused");
  const rate = heldBy === null ? `, at a rate of ${formatNumber(admitPerSecond)} a second` : "";
  const line = `${describeLine(room)}${rate}`;
  const outcome = state === "ended" ? "has ended" : "has drained, and nobody has to wait";
  return {
    key: `queue ${name}`,
    isTrue: problem === null ? isQueueing : undefined,
    afterMs: SUSTAINED_MS,
    raised: { type: "room.queueing", text: `Room ${name} is queueing: ${line} (${reason}).`, data },
    cleared: { type: "room.drained", text: `Room ${name} ${outcome}.`, data },
  };
}

function overloadCondition({ decision, latency, traffic }: AdmitterStatus): Condition {
  const { cause, reason, brakeUnitsPerSecond } = decision;
  const data = {
    p99Ms: latency.p99Ms,
    targetMs: latency.targetMs,
    shedPerSecond: traffic.shed,
    reason,
  };
  const isOverloaded = cause === "overload" || brakeUnitsPerSecond !== null;
  return {
    key: "overload",
    isTrue: latency.health === "noReports" ? undefined : isOverloaded,
    afterMs: SUSTAINED_MS,
    raised: { type: "backend.overloaded", text: `The backend is overloaded: ${reason}.`, data },
    cleared: { type: "backend.recovered", text: "The backend is no longer overloaded.", data },
  };
}

function campaignConditions({ name, latest, problem }: PolledCampaign): Condition[] {
  const { status, currency = "", budget = 0, remaining = 0, exhaustsAt = null } = latest ?? {};
  const isKnown = latest !== null && problem === null;
  const data = { campaign: name, currency, budget, remaining, exhaustsAt };
  const left = `${showMoney(remaining, currency)} of ${showMoney(budget, currency)} is left`;
  const message = (type: string, news: string): Message => ({
    type,
    text: `Campaign ${name} ${news}: ${left}.`,
    data,
  });
  const isLow = remaining <= budget * LOW_SHARE;
  const isClear = isLow || remaining > budget * REPLENISHED_SHARE;
  return [
    {
      key: `low ${name}`,
      isTrue: isKnown && isClear ? isLow : undefined,
      afterMs: 0,
      raised: message("campaign.low", "is running low"),
      cleared: message("campaign.replenished", "is no longer low"),
    },
    {
      key: `closed ${name}`,
      isTrue: isKnown ? status === "closed" : undefined,
      afterMs: 0,
      raised: message("campaign.closed", "has closed, and grants no more rewards"),
      cleared: message("campaign.reopened", "has reopened"),
    },
  ];
}

interface Part {
  part: string;
  /** Which room or signal it is. */
  name?: string;
  label: string;
  problem: string | null;
  wasHeard: boolean;
}

function partsOf(status: AdmitterStatus, config: Config): Part[] {
  const { rooms, signals, services, campaigns, fleet, latency } = status;
  const parts: Part[] = [];
  for (const { name, problem, worker } of rooms) {
    parts.push({ part: "room", name, label: `Room ${name}`, problem, wasHeard: worker !== null });
  }
  for (const { name, problem, lastGoodAt } of signals) {
    const wasHeard = lastGoodAt !== null;
    parts.push({ part: "signal", name, label: `Signal ${name}`, problem, wasHeard });
  }
  for (const { name, problem, lastSeenAt } of services) {
    parts.push({
      part: name,
      label: `The ${name} service`,
      problem,
      wasHeard: lastSeenAt !== null,
    });
  }
  if (campaigns.length > 0) {
    const problem = campaigns.find((campaign) => campaign.problem !== null)?.problem ?? null;
    const wasHeard = campaigns.some(({ lastSeenAt }) => lastSeenAt !== null);
    parts.push({ part: "sidecar", label: "The sidecar", problem, wasHeard });
  }
  // One silent Envoy looks the same as one that was scaled away, so only the whole fleet counts.
  if (config.routes.length > 0) {
    const problem = latency.health === "noReports" ? "no Envoy is reporting" : null;
    parts.push({ part: "envoy", label: "Envoy", problem, wasHeard: fleet.length > 0 });
  }
  return parts;
}

function silenceCondition({ part, name, label, problem, wasHeard }: Part): Condition {
  const data = { part, name: name ?? part, problem };
  return {
    key: `silent ${part} ${name ?? ""}`,
    isTrue: problem !== null,
    afterMs: wasHeard ? SILENT_MS : NEVER_HEARD_MS,
    raised: { type: "part.silent", text: `${label} is silent: ${problem}.`, data },
    cleared: { type: "part.recovered", text: `${label} answers again.`, data },
  };
}

function reconcileCondition({ services }: AdmitterStatus): Condition {
  const service = services.find(({ name }) => name === "reconcile");
  const text = "The nightly reconciliation failed. The console's Reports page has the cause.";
  return {
    key: "reconcile",
    isTrue: service?.problem === null ? service.failingChecks.includes("nightlyRun") : undefined,
    afterMs: 0,
    raised: { type: "reconcile.failed", text, data: {} },
    cleared: {
      type: "reconcile.recovered",
      text: "Reconciliation is no longer failing.",
      data: {},
    },
  };
}

function configCondition({ configProblems, configVersion }: AdmitterStatus): Condition {
  const data = { configVersion, problems: configProblems.slice(0, 10) };
  const text = `A config edit was rejected, so version ${configVersion} stays in force: ${configProblems[0]}`;
  return {
    key: "config",
    isTrue: configProblems.length > 0,
    afterMs: SUSTAINED_MS,
    raised: { type: "config.rejected", text, data },
    cleared: {
      type: "config.accepted",
      text: `Config version ${configVersion} is in force.`,
      data,
    },
  };
}

export function conditionsOf(status: AdmitterStatus, config: Config): Condition[] {
  return [
    ...status.rooms.map(queueCondition),
    overloadCondition(status),
    ...status.campaigns.flatMap(campaignConditions),
    ...partsOf(status, config).map(silenceCondition),
    reconcileCondition(status),
    configCondition(status),
  ];
}
