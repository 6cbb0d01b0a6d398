// One shopper's HTTP client. It acts as their browser would, and records what they were shown.
import { visitorPath } from "../../../contracts/messages/visitor.ts";
import {
  SiteClient,
  type SiteRequest,
  type SiteResponse,
  type Tokens,
} from "../../rehearsal/site-client.ts";
import { ROOM } from "./site.ts";

export type CrowdName = "guests" | "members" | "hoarder";

/** Times are in seconds since the load began. */
export interface PageRecord {
  sentAt: number;
  ms: number;
  /** False for a waiting page, or an answer that never came. */
  isFromShop: boolean;
  isJson: boolean;
  /** Set for a form that had to wait: whether the waiting page held it. */
  wasFormHeld?: boolean;
}

/** What happened to one visitor. Times are in seconds since the load began. */
export interface VisitRecord {
  crowd: CrowdName;
  /** Unique in the day. It is the house number of the address that they type. */
  number: number;
  abandons: boolean;
  ticketedAt?: number;
  lane?: string;
  admittedAt?: number;
  /** The number on the shop's confirmation page. */
  order?: string;
  /** When they stopped, if that was before the day's end. */
  leftAt?: number;
  pages: PageRecord[];
}

export interface ShopperContext {
  url: string;
  now: () => number;
  pause: (ms: number) => Promise<boolean>;
  namesOrigin: () => boolean;
}

const HELD_FORM = /enctype="text\/plain"[^>]*><input type="hidden" name="([^"]+)" value="([^"]+)"/;
const ROOM_IN_PAGE = visitorPath(ROOM, "tickets");
const CONFIRMATION = /Order (\d+): confirmation/;

export class ShopperClient extends SiteClient {
  readonly #record: VisitRecord;
  readonly #context: ShopperContext;
  /** What the last waiting page would post when its visitor is called. */
  #heldForm: string | undefined;

  constructor(record: VisitRecord, headers: Record<string, string>, context: ShopperContext) {
    super(context.url, headers);
    this.#record = record;
    this.#context = context;
  }

  override async send(request: SiteRequest, tokens: Tokens): Promise<SiteResponse> {
    const isPage = request.headers.accept?.includes("text/html");
    const answer = await (isPage ? this.#openPage(request, tokens) : super.send(request, tokens));
    const record = this.#record;
    if (answer.body.ticket) record.ticketedAt ??= this.#context.now();
    record.lane ??= answer.body.lane ?? undefined;
    if (answer.pass !== undefined) record.admittedAt ??= this.#context.now();
    record.order ??= CONFIRMATION.exec(answer.text)?.[1];
    return answer;
  }

  async #openPage(request: SiteRequest, tokens: Tokens): Promise<SiteResponse> {
    const { now, pause } = this.#context;
    const sentAt = now();
    const answer = await super.send(this.#asBrowser(request), tokens);
    // A person reloads while the edge restarts. That is safe, because the request reached nobody.
    const wasRefused = answer.status === 0 && answer.text.includes("ECONNREFUSED");
    if (wasRefused && (await pause(1000))) return this.#openPage(request, tokens);

    const [, name, value] = HELD_FORM.exec(answer.text) ?? [];
    this.#heldForm = name && `${name}=${value}\r\n`;
    // The waiting page of release 0.1.0 has no header that names its room.
    if (answer.status === 429 && answer.text.includes(ROOM_IN_PAGE)) answer.waitingRoom ??= ROOM;
    const mustWait = answer.waitingRoom !== undefined;
    this.#record.pages.push({
      sentAt,
      ms: 1000 * (now() - sentAt),
      isFromShop: !mustWait && answer.status !== 0,
      isJson: String(answer.headers["content-type"]).includes("json"),
      wasFormHeld: mustWait && request.method === "POST" ? name !== undefined : undefined,
    });
    return answer;
  }

  #asBrowser(request: SiteRequest): SiteRequest {
    // Release 0.1.0 hides the visitor's Host, so Django refuses any form that names its Origin.
    const origin = this.#context.namesOrigin() ? request.headers.origin : undefined;
    const headers = { ...request.headers, origin };
    if (this.#heldForm === undefined) return { ...request, headers };
    return {
      ...request,
      headers: { ...headers, "content-type": "text/plain" },
      body: this.#heldForm,
    };
  }
}
