import { problem, roomUnreachable } from "../http/answers.ts";
import type { Visit } from "../site.ts";
import { type SignedTicket, signTicket, ticketOf } from "../tokens/tickets.ts";
import { networkOf } from "./address.ts";
import { isLive } from "./standing.ts";
import { isVoid } from "./status.ts";
import { checkTurnstile } from "./turnstile.ts";

function tooManyJoins(): Response {
  const detail = "too many joins from this address; try again shortly";
  return problem(429, "too_many_joins", detail, { retryAfterSeconds: 5 });
}

/** The visitor's live ticket, a new one, or a refusal. An ended room gives `undefined`. */
export async function join(visit: Visit): Promise<SignedTicket | Response | undefined> {
  const { request, room, link, joinLimit } = visit;
  const held = await ticketOf(visit);
  if (held !== undefined && (await isLive(visit, held))) return held;

  const address = networkOf(request);
  if (address !== undefined && !joinLimit.allows(address, Date.now())) return tooManyJoins();
  const refusal = room.turnstile && (await checkTurnstile(visit));
  if (refusal !== undefined) return refusal;

  const number = await link.ask({ kind: "join", address }, visit.lifetime);
  const snapshot = link.latest;
  if (number === undefined || snapshot === undefined) return roomUnreachable();
  if (number === "tooManyJoins") return tooManyJoins();
  if (typeof number !== "number") return undefined;
  const joinedAtPosition = Math.max(1, number - snapshot.called);
  const { line, atMs: joinedAtMs } = snapshot;
  const afterReset = (held !== undefined && isVoid(held, snapshot)) || undefined;
  return signTicket(visit, { line, number, joinedAtMs, joinedAtPosition, afterReset });
}
