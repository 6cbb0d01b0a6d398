import type {
  AdmitterStatus,
  PolledCampaign,
  RoomStatus,
  SignalStatus,
} from "../../contracts/messages/admitter.ts";
import { alignColumns } from "../../service/terminal-table.ts";
import { showMoney } from "../../contracts/money.ts";
import {
  CAMPAIGN_STATES,
  campaignState,
  describeOffer,
} from "../../contracts/wording/campaigns.ts";
import { describeLine } from "../../contracts/wording/line.ts";
import type { PartVersion } from "./versions.ts";

const number = (value: number): string => value.toLocaleString("en", { maximumFractionDigits: 1 });

export function describeRoom(room: RoomStatus): string {
  const { name, state, admitPerSecond, reason, problem, totals } = room;
  const figures = `${state}, ${describeLine(room)}, ${number(admitPerSecond)} a second`;
  const bypassed = totals?.bypassed ? `, ${number(totals.bypassed)} bypassed` : "";
  return `Room ${name}: ${figures}${bypassed} (${problem ?? reason})`;
}

function describeSignal({ name, value, limit, unit, problem, health }: SignalStatus): string {
  const show = (figure: number): string =>
    unit === "ratio" ? `${Math.round(figure * 100)}%` : number(figure);
  return `${name}: ${value === null ? (problem ?? health) : show(value)}, limit ${show(limit)}`;
}

function describeCampaign({ name, latest, problem }: PolledCampaign): string {
  if (latest === null || problem !== null) return `Campaign ${name}: ${problem ?? "not read yet"}`;
  const { remaining, budget, currency, stranded, exhaustsAt, offer } = latest;
  const parts = [
    `${CAMPAIGN_STATES[campaignState(latest)].toLowerCase()}, ${showMoney(remaining, currency)} of ${showMoney(budget, currency)} left`,
    stranded > 0 && `${showMoney(stranded, currency)} stranded`,
    exhaustsAt !== null && `runs out at ${exhaustsAt}`,
  ];
  const figures = `Campaign ${name}: ${parts.filter(Boolean).join(", ")}`;
  if (offer === undefined) return figures;
  return `${figures}\n  Reward: ${describeOffer(offer, (amount) => showMoney(amount, currency))}`;
}

export function describeAdmitterStatus({
  mode,
  latency,
  rooms,
  signals,
  campaigns,
}: AdmitterStatus): string {
  const p99 = latency.p99Ms === null ? "no recent requests" : `${number(latency.p99Ms)} ms`;
  return [
    `Mode: ${mode}`,
    latency.hasTarget
      ? `P99: ${p99}, target ${number(latency.targetMs)} ms`
      : `P99: ${p99}; requests take ${latency.stretch.toFixed(1)} times their normal time`,
    ...signals.map(describeSignal),
    ...rooms.map(describeRoom),
    ...campaigns.map(describeCampaign),
  ].join("\n");
}

const NOT_COMPARED =
  "not compared: a logo or a template cannot be read here; see surgegate validate";

export function describeVersions(parts: PartVersion[]): string {
  const rows = parts.map(({ tier, inForce, wanted, action }) => [
    tier,
    inForce ?? "unknown",
    action ?? (wanted === null ? NOT_COMPARED : "up to date"),
  ]);
  return ["Config in force:", ...alignColumns(rows, "  ")].join("\n");
}
