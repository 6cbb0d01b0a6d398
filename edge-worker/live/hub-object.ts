import { DurableObject } from "cloudflare:workers";
import { invariant } from "../../contracts/errors.ts";
import { roomOfObject } from "../built-in.ts";
import { newRoomContext } from "../context.ts";
import type { Env } from "../env.ts";
import type { Snapshot } from "../room/messages.ts";
import type { StatusContext } from "../status/queue-status.ts";
import type { SignedTicket } from "../tokens/tickets.ts";
import { canOpenSocket, holdConnections, sendToPolling } from "./connections.ts";
import { TICKETS_PER_HUB } from "./hub-name.ts";
import { Subscription } from "./subscription.ts";

export const VERIFIED_TICKET_HEADER = "verified-ticket";

const TICK_MS = 1000;
const MAX_SOCKETS = 2 * TICKETS_PER_HUB;
/** More tabs than this poll, so that one ticket cannot fill a hub. */
const MAX_SOCKETS_PER_TICKET = 4;
const NORMAL_CLOSURE = 1000;

/**
 * Holds the WebSockets of a few thousand tickets, and sends each its status. The tickets are
 * attached to the sockets and an alarm drives the ticks, so the hub may hibernate between events.
 */
export class HubObject extends DurableObject<Env> {
  readonly #context: StatusContext;
  readonly #subscription = new WeakMap<WebSocket, Subscription>();
  #sockets: number;
  #isTicking = false;

  constructor(ctx: DurableObjectState, env: Env) {
    super(ctx, env);
    this.#context = { ...newRoomContext(roomOfObject(ctx.id), env), env, background: ctx };
    this.#sockets = ctx.getWebSockets().length;
    ctx.setWebSocketAutoResponse(new WebSocketRequestResponsePair("ping", "pong"));
  }

  override async fetch(request: Request): Promise<Response> {
    const header = request.headers.get(VERIFIED_TICKET_HEADER);
    invariant(header !== null, "the Worker verifies a ticket before it calls a hub");
    const ticket = JSON.parse(header) as SignedTicket;
    const snapshot = await this.#context.client.snapshot();
    const tag = String(ticket.number);
    const isFull =
      this.#sockets >= MAX_SOCKETS ||
      this.ctx.getWebSockets(tag).length >= MAX_SOCKETS_PER_TICKET ||
      !canOpenSocket(this.env);
    if (isFull || snapshot === undefined) return sendToPolling();

    const { 0: client, 1: server } = new WebSocketPair();
    this.ctx.acceptWebSocket(server, [tag]);
    server.serializeAttachment(ticket);
    holdConnections(this, ++this.#sockets);
    if (!this.#isTicking) {
      this.#isTicking = true;
      void this.ctx.storage.setAlarm(Date.now() + TICK_MS);
    }
    await this.#sendStatus(server, snapshot);
    return new Response(null, { status: 101, webSocket: client });
  }

  override async alarm(): Promise<void> {
    const startedAtMs = Date.now();
    const snapshot = await this.#context.client.refresh();
    const sockets = this.ctx.getWebSockets();
    this.#sockets = sockets.length;
    holdConnections(this, sockets.length);
    if (snapshot !== undefined) {
      const due = sockets.filter((socket) =>
        this.#subscriptionOf(socket).isDue(snapshot, Date.now()),
      );
      await Promise.all(due.map((socket) => this.#sendStatus(socket, snapshot)));
    }
    // The runtime delays outgoing messages until earlier writes are stored, so the alarm is set
    // last.
    this.#isTicking = this.#sockets > 0;
    if (this.#isTicking) await this.ctx.storage.setAlarm(startedAtMs + TICK_MS);
  }

  /** Clients may send only "ping", which the runtime answers without calling this method. */
  override webSocketMessage(socket: WebSocket): void {
    socket.close(NORMAL_CLOSURE, "this socket only sends");
  }

  override webSocketClose(socket: WebSocket): void {
    socket.close(NORMAL_CLOSURE);
  }

  #subscriptionOf(socket: WebSocket): Subscription {
    const subscription =
      this.#subscription.get(socket) ??
      new Subscription(socket.deserializeAttachment() as SignedTicket);
    this.#subscription.set(socket, subscription);
    return subscription;
  }

  async #sendStatus(socket: WebSocket, snapshot: Snapshot): Promise<void> {
    const { status, isLast } = await this.#subscriptionOf(socket).next(this.#context, snapshot);
    if (socket.readyState !== WebSocket.OPEN) return;
    socket.send(JSON.stringify(status));
    if (isLast) socket.close(NORMAL_CLOSURE);
  }
}
