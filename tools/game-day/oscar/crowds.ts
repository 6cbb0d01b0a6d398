// The day's three crowds: guests, members with invites, and one address that hoards tickets.
import { SignJWT } from "jose";
import { parseInviteKeys } from "../../../contracts/tokens/keys.ts";
import { generateLoad, type LoadOptions } from "../../rehearsal/load-generator.ts";
import type { Summary } from "../../rehearsal/load-stats.ts";
import type { VisitPlan } from "../../rehearsal/plan.ts";
import type { Script } from "../../rehearsal/script/schema.ts";
import { ScriptVisitor } from "../../rehearsal/script/script-visitor.ts";
import type { VisitorContext } from "../../rehearsal/waiting-room-client.ts";
import { type CrowdName, ShopperClient, type ShopperContext, type VisitRecord } from "./shopper.ts";
import { CORE_PATH, MEMBERS, MEMBERS_PAGE, ROOM } from "./site.ts";
import { readVisit } from "./visit.ts";

/** The load stops after this long, even if an event hangs. */
const LONGEST_DAY_SECONDS = 900;
export const HOARDING_SECONDS = 8;
const THINK_MS = 2000;
const CORE_PER_SECOND = 4;
/** Django accepts a POST whose cookie and header hold the same 32 characters. */
const CSRF_TOKEN = "a".repeat(32);
const CORE_HEADERS = { cookie: `csrftoken=${CSRF_TOKEN}`, "x-csrftoken": CSRF_TOKEN };

interface Crowd {
  seconds: number;
  /** Arrivals a second, as a multiple of the shop's capacity. */
  arrivals: number;
  /**
   * A newcomer takes a ticket and leaves when the crowd's waiting visitors would keep the shop busy
   * for this many seconds. So the line is never empty, and moves, on a machine of any speed.
   */
  patienceSeconds: number;
}

const CROWDS: Record<CrowdName, Crowd> = {
  guests: { seconds: LONGEST_DAY_SECONDS, arrivals: 1.5, patienceSeconds: 20 },
  members: { seconds: LONGEST_DAY_SECONDS, arrivals: 0.5, patienceSeconds: 8 },
  hoarder: { seconds: HOARDING_SECONDS, arrivals: 5, patienceSeconds: Infinity },
};

export interface CrowdsOptions extends Pick<ShopperContext, "url" | "now"> {
  coreUrl: string;
  inviteKeys: string;
  /** The purchases a second that the shop can take. */
  capacity: number;
  seed: number;
  onOrder: (order: string, visit: VisitPlan) => Promise<void>;
}

function scriptOf(crowd: CrowdName): Script {
  const script = readVisit();
  const steps = script.steps.map((step, index) => ({
    ...step,
    path: crowd === "members" && index === 0 ? MEMBERS_PAGE : step.path,
    thinkMs: THINK_MS,
  }));
  return { ...script, steps };
}

export class Crowds {
  readonly visits: VisitRecord[] = [];
  readonly #options: CrowdsOptions;
  readonly #dayOver = new AbortController();
  readonly #running = new Map<CrowdName, Promise<Summary>>();
  #namesOrigin = false;

  constructor(options: CrowdsOptions) {
    this.#options = options;
  }

  /** Core payments are sent for as long as the guests come. */
  start(crowd: CrowdName): void {
    const { url, coreUrl, capacity, seed } = this.#options;
    const { seconds, arrivals } = CROWDS[crowd];
    const script = scriptOf(crowd);
    const load: LoadOptions = {
      url,
      coreUrl,
      script,
      seed: 10 * seed + this.#running.size,
      phases: [{ seconds, visitorsPerSecond: arrivals * capacity }],
      drainSeconds: LONGEST_DAY_SECONDS - seconds,
      pages: 0,
      visitMs: 0,
      paths: { page: "/", core: crowd === "guests" ? CORE_PATH : undefined },
      corePerSecond: CORE_PER_SECOND,
      coreHeaders: CORE_HEADERS,
      runVisit: (visit, context) => this.#shop(crowd, script, visit, context),
      signal: this.#dayOver.signal,
    };
    this.#running.set(crowd, generateLoad(load));
  }

  /** From now on, forms carry the `Origin` header, as a browser's do. */
  startNamingOrigin(): void {
    this.#namesOrigin = true;
  }

  /** Resolves when everyone has left, with each crowd's summary in the order of their starts. */
  stop(): Promise<Summary[]> {
    this.#dayOver.abort();
    return Promise.all(this.#running.values());
  }

  async #shop(
    crowd: CrowdName,
    script: Script,
    plan: VisitPlan,
    context: VisitorContext,
  ): Promise<void> {
    const { capacity, now, onOrder } = this.#options;
    const abandons = context.stats.counts.waiting > CROWDS[crowd].patienceSeconds * capacity;
    const record: VisitRecord = { crowd, number: this.visits.length + 1, abandons, pages: [] };
    this.visits.push(record);
    const visit = { ...plan, number: record.number, isNoShow: abandons };

    const headers = await this.#headersOf(crowd, visit);
    const site = new ShopperClient(record, headers, {
      ...this.#options,
      pause: context.pause,
      namesOrigin: () => this.#namesOrigin,
    });
    await new ScriptVisitor(visit, script, { ...context, site }).run();
    await site.close();
    if (!this.#dayOver.signal.aborted) record.leftAt = now();
    if (record.order !== undefined) await onOrder(record.order, visit);
  }

  /** The addresses are from the range for benchmarks, and are only ever written in a header. */
  async #headersOf(
    crowd: CrowdName,
    { number, userId }: VisitPlan,
  ): Promise<Record<string, string>> {
    const host = crowd === "hoarder" ? 0 : number;
    const address = { "cf-connecting-ip": `198.18.${Math.floor(host / 256)}.${host % 256}` };
    if (crowd !== "members") return address;
    const [{ id, secret }] = parseInviteKeys(this.#options.inviteKeys);
    const invite = await new SignJWT({ aud: ROOM, sub: userId, lane: MEMBERS.lane })
      .setProtectedHeader({ alg: "HS256", kid: id })
      .setExpirationTime("1h")
      .sign(Buffer.from(secret));
    return { ...address, "surgegate-invite": invite };
  }
}
