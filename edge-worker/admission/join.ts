import type { RequestContext } from "../context.ts";
import { networkOf } from "../http/address.ts";
import { problem, roomUnreachable } from "../http/responses.ts";
import { isVoid } from "../status/lane-position.ts";
import { isLive } from "../status/queue-status.ts";
import { requestTicket, type SignedTicket, ticketOf } from "../tokens/tickets.ts";
import { checkTurnstile } from "./turnstile.ts";

function tooManyJoins(): Response {
  const detail = "too many joins from this address; try again shortly";
  return problem(429, "too_many_joins", detail, { retryAfterSeconds: 5 });
}

/** The visitor's live ticket, a new one, or a refusal. An ended room gives `undefined`. */
export async function join(context: RequestContext): Promise<SignedTicket | Response | undefined> {
  const { request, room, client, joinLimit } = context;
  const held = await ticketOf(context);
  if (held !== undefined && (await isLive(context, held))) return held;

  const address = networkOf(request);
  if (address !== undefined && !joinLimit.allows(address, Date.now())) return tooManyJoins();
  const refusal = room.turnstile && (await checkTurnstile(context));
  if (refusal !== undefined) return refusal;

  const snapshot = client.latest;
  const wasVoided = held !== undefined && snapshot !== undefined && isVoid(held, snapshot);
  const ticket = await requestTicket(context, { address, afterReset: wasVoided || undefined });
  if (ticket === "unreachable") return roomUnreachable();
  if (ticket === "tooManyJoins") return tooManyJoins();
  return ticket === "ended" ? undefined : ticket;
}
