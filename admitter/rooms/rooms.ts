import type { RoomConfig } from "../../contracts/config/rooms.ts";
import type { Override } from "../../contracts/messages/admitter.ts";
import type { Campaigns } from "../campaigns.ts";
import type { Observation } from "../law/inputs.ts";
import { sumOf } from "../numbers.ts";
import { RoomLink, type Wiring } from "./room-link.ts";
import { type RoomClaim, roomDemand, splitRate } from "./split.ts";

/** Outlasts a restart of the admitter. After that a room uses its fallback. */
export const RATE_VALID_MS = 10_000;

export interface Room {
  name: string;
  config: RoomConfig;
  link: RoomLink;
  override: Override | null;
  admitPerSecond: number;
}

/** A room that cannot admit, however long its line, must not take the others' rate. */
function demandOf(config: RoomConfig, { heard, flow }: RoomLink): number {
  const { state, waiting = 0, active = null } = heard?.report ?? {};
  const isYetToOpen = Date.now() < (config.schedule?.opensAtMs ?? 0);
  if (state === "paused" || state === "ended" || isYetToOpen) return 0;
  const isFull = active !== null && active >= (config.maxActive ?? Infinity);
  return isFull ? flow.admittedPerSecond : roomDemand(flow.arrivalsPerSecond, waiting);
}

function claimOf({ config, link, override }: Omit<Room, "admitPerSecond">): RoomClaim {
  const demand = demandOf(config, link);
  if (override === null) return { ...config.admitPerSecond, demand };
  return { min: override.admitPerSecond, max: override.admitPerSecond, demand };
}

/** The configured rooms, each with its part of the rate. */
export class Rooms {
  readonly #wiring: Wiring;
  readonly #campaigns: Campaigns;
  readonly #links = new Map<string, RoomLink>();
  readonly overrides: Map<string, Override>;
  /** What the law allows all rooms together. */
  totalPerSecond = 0;

  constructor(wiring: Wiring, campaigns: Campaigns, overrides: Record<string, Override>) {
    this.#wiring = wiring;
    this.#campaigns = campaigns;
    this.overrides = new Map(Object.entries(overrides));
  }

  #linkOf(name: string): RoomLink {
    const link = this.#links.get(name) ?? new RoomLink(name, this.#wiring);
    this.#links.set(name, link);
    return link;
  }

  #overrideOf(name: string): Override | null {
    const override = this.overrides.get(name);
    return override !== undefined && Date.parse(override.until) > Date.now() ? override : null;
  }

  all(): Room[] {
    const rooms = Object.entries(this.#wiring.context.loaded().config.rooms).map(
      ([name, config]) => ({
        name,
        config,
        link: this.#linkOf(name),
        override: this.#overrideOf(name),
      }),
    );
    const rates = splitRate(this.totalPerSecond, rooms.map(claimOf));
    return rooms.map((room, index) => ({ ...room, admitPerSecond: rates[index] ?? 0 }));
  }

  find(name: string): Room | undefined {
    return this.all().find((room) => room.name === name);
  }

  /** Called once a second. */
  observe(): Omit<Observation, "traffic" | "signals"> {
    const links = this.all().map((room) => room.link);
    for (const link of links) link.measure();
    return {
      issuedPerSecond: sumOf(links, (link) => link.flow.admittedPerSecond),
      arrivalsPerSecond: sumOf(links, (link) => link.flow.arrivalsPerSecond),
      waiting: sumOf(links, (link) => link.heard?.report.waiting ?? 0),
      isEdgeDown: links.some((link) => link.heard) && links.every((link) => link.problem !== null),
    };
  }

  /** Sends a room its rate, and so gets its latest report. Never rejects. */
  exchange({ config, link, admitPerSecond }: Room): Promise<void> {
    const { campaign } = config;
    return link.sendRate({
      admitPerSecond,
      validForMs: RATE_VALID_MS,
      fallbackPerSecond: config.admitPerSecond.fallback,
      mode: this.#wiring.context.loaded().config.mode,
      campaignClosed: campaign === undefined ? false : this.#campaigns.isClosed(campaign),
    });
  }
}
