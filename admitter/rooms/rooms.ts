import type { RoomConfig } from "../../contracts/config/rooms.ts";
import { liveSettingsOf } from "../../contracts/live-settings.ts";
import type { Override } from "../../contracts/messages/admitter.ts";
import type { RoomReport } from "../../contracts/messages/room.ts";
import { versionOf } from "../../service/config/load.ts";
import type { Campaigns } from "../campaigns.ts";
import type { Observation } from "../law/inputs.ts";
import { sumOf } from "../numbers.ts";
import { RoomClient, type EdgeContext } from "./room-client.ts";
import { type RateRequest, roomDemand, splitRate } from "./split.ts";

/** Long enough for the admitter to restart. A room that gets no new rate then uses its fallback. */
export const RATE_VALID_MS = 10_000;

export interface Room {
  name: string;
  config: RoomConfig;
  client: RoomClient;
  override: Override | null;
  admitPerSecond: number;
  fallbackPerSecond: number;
}

/** Abandoned tickets are no demand. An older room reports only its tickets. */
function presentIn(report: RoomReport | undefined): number {
  return report?.present ?? report?.waiting ?? 0;
}

/** A room that cannot admit has little or no demand, so its line takes no rate from other rooms. */
function demandOf({ lastResponse, flow }: RoomClient): number {
  const heldBy = lastResponse?.report.heldBy ?? null;
  if (heldBy === null) return roomDemand(flow.arrivalsPerSecond, presentIn(lastResponse?.report));
  return heldBy === "full" ? flow.admittedPerSecond : 0;
}

function rateRequestOf({
  config,
  client,
  override,
}: Pick<Room, "config" | "client" | "override">): RateRequest {
  const demand = demandOf(client);
  if (override === null) return { ...config.admitPerSecond, demand };
  return { min: override.admitPerSecond, max: override.admitPerSecond, demand };
}

function fallbackRequestOf({ config, client }: Pick<Room, "config" | "client">): RateRequest {
  const { min, max, fallback, isFallbackSet } = config.admitPerSecond;
  const bounds = isFallbackSet ? { min: fallback, max: fallback } : { min, max };
  return { ...bounds, demand: demandOf(client) };
}

/** The configured rooms, each with its part of the rate. */
export class Rooms {
  readonly #edgeContext: EdgeContext;
  readonly #campaigns: Campaigns;
  readonly #clients = new Map<string, RoomClient>();
  readonly overrides: Map<string, Override>;
  /** The rate that the control law allows for all rooms together. */
  totalPerSecond = 0;
  /** The rate that it has found safe for them if the admitter dies. */
  totalFallbackPerSecond = 0;

  constructor(edgeContext: EdgeContext, campaigns: Campaigns, overrides: Record<string, Override>) {
    this.#edgeContext = edgeContext;
    this.#campaigns = campaigns;
    this.overrides = new Map(Object.entries(overrides));
  }

  #clientOf(name: string): RoomClient {
    const client = this.#clients.get(name) ?? new RoomClient(name, this.#edgeContext);
    this.#clients.set(name, client);
    return client;
  }

  #overrideOf(name: string): Override | null {
    const override = this.overrides.get(name);
    return override !== undefined && Date.parse(override.until) > Date.now() ? override : null;
  }

  all(): Room[] {
    const rooms = Object.entries(this.#edgeContext.context.loaded().config.rooms).map(
      ([name, config]) => ({
        name,
        config,
        client: this.#clientOf(name),
        override: this.#overrideOf(name),
      }),
    );
    const rates = splitRate(this.totalPerSecond, rooms.map(rateRequestOf));
    const fallbacks = splitRate(this.totalFallbackPerSecond, rooms.map(fallbackRequestOf));
    return rooms.map((room, index) => ({
      ...room,
      admitPerSecond: rates[index] ?? 0,
      fallbackPerSecond: fallbacks[index] ?? 0,
    }));
  }

  find(name: string): Room | undefined {
    return this.all().find((room) => room.name === name);
  }

  /** Measures the rooms' arrivals and admissions for the control law. Call it once a second. */
  observe(): Omit<Observation, "traffic" | "signals"> {
    const clients = this.all().map((room) => room.client);
    for (const client of clients) client.measure();
    return {
      issuedPerSecond: sumOf(clients, (client) => client.flow.admittedPerSecond),
      arrivalsPerSecond: sumOf(clients, (client) => client.flow.arrivalsPerSecond),
      waiting: sumOf(clients, (client) => presentIn(client.lastResponse?.report)),
      isEdgeDown:
        clients.some((client) => client.lastResponse) &&
        clients.every((client) => client.problem !== null),
    };
  }

  /** Sends a room its rate and settings, to which it responds with its latest report. Never rejects. */
  sendRate({ config, client, admitPerSecond, fallbackPerSecond }: Room): Promise<void> {
    const { campaign } = config;
    const rate = {
      admitPerSecond,
      validForMs: RATE_VALID_MS,
      fallbackPerSecond,
      mode: this.#edgeContext.context.loaded().config.mode,
      campaignClosed: campaign === undefined ? false : this.#campaigns.isClosed(campaign),
    };
    return client.sendRate(rate, liveSettingsOf(config, versionOf));
  }
}
