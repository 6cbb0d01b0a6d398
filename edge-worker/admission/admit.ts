import type { Mode } from "../../contracts/config/values.ts";
import { modeOf, type RequestContext } from "../context.ts";
import { countedAddressOf } from "../http/address.ts";
import { passNetworkOf } from "../http/pass-network.ts";
import { inviteOf } from "../invites/invite-of.ts";
import { isInviteOnly, isStillInviteOnly, needsInvite } from "../invites/invite-only.ts";
import { ticketToKeep } from "../invites/ticket-to-keep.ts";
import { withTimeout } from "../room-client/clock.ts";
import { type Invitee, type Ticket, ticketId, unsigned } from "../room/messages.ts";
import { placesAhead } from "../status/lane-position.ts";
import { queueStatus } from "../status/queue-status.ts";
import { type Pass, signPass } from "../tokens/passes.ts";
import type { SignedTicket } from "../tokens/tickets.ts";

/** The snapshot may be stale, so the room is also asked about tickets that are nearly called. */
const NEARLY_CALLED_SECONDS = 3;

/** In shadow or off mode, a request waits at most this long for each answer from the room. */
const SHADOW_TIMEOUT_MS = 500;

type Decision =
  | { outcome: "admitted"; pass: Pass }
  | { outcome: "mustWait"; ticket: SignedTicket | undefined }
  | { outcome: "notEnforced" };

/** Exchanges a called ticket for a pass, if the rate and `maxActive` allow one now. */
export async function redeem(context: RequestContext, ticket: Ticket): Promise<Pass | undefined> {
  const { client, background, lapsedTickets } = context;
  const snapshot = await client.snapshot(background);
  if (snapshot?.line !== ticket.line || lapsedTickets.get(ticketId(ticket))) return undefined;
  const position = placesAhead(ticket, snapshot);
  if (position > 1 + snapshot.admitPerSecond * NEARLY_CALLED_SECONDS) return undefined;

  const network = passNetworkOf(context.request);
  const answer = await client.send(
    { kind: "redeem", ticket: unsigned(ticket), network },
    background,
  );
  if (answer === "lapsed") lapsedTickets.set(ticketId(ticket), true);
  // The room's answer may have brought the news that it has become invite-only.
  const isAllowed = !needsInvite(context, ticket);
  return typeof answer === "object" && isAllowed ? signPass(context, answer) : undefined;
}

/**
 * Asks for a pass without a ticket, which `Line.walkIn` in room/line.ts decides. The call is skipped
 * while the snapshot shows a line.
 */
async function requestWalkIn(
  context: RequestContext,
  invitee: Invitee | undefined,
  shadow = false,
): Promise<Pass | undefined> {
  const { request, client, background } = context;
  if (invitee === undefined && (await isStillInviteOnly(context))) return undefined;
  const wasOpen = (client.latest?.phase ?? "open") === "open";
  const isClosed = !shadow && !wasOpen && (await client.snapshot(background))?.phase !== "open";
  if (isClosed) return undefined;
  const address = countedAddressOf(request);
  // Only an account can get the same pass twice, so only its networks need counting here.
  const network = invitee && passNetworkOf(request);
  const operation = { kind: "walkIn", shadow, address, invitee, network } as const;
  const answer = await client.send(operation, background);
  const isAllowed = invitee !== undefined || !isInviteOnly(context);
  return typeof answer === "object" && isAllowed ? signPass(context, answer) : undefined;
}

/** Someone whose ticket has lapsed is a newcomer again, and may walk in like any other. */
async function redeemOrWalkIn(
  context: RequestContext,
  invitee: Invitee | undefined,
  ticket: SignedTicket | undefined,
): Promise<Pass | undefined> {
  if (ticket === undefined) return requestWalkIn(context, invitee);
  const pass = await redeem(context, ticket);
  if (pass !== undefined) return pass;
  const { state } = await queueStatus(context, ticket);
  return state === "lapsed" ? requestWalkIn(context, invitee) : undefined;
}

/** Asks the room what to do with a visitor who has no pass. */
export async function requestAdmission(context: RequestContext): Promise<Decision> {
  const { env, client, background } = context;
  // The mode is read again after each answer from the room. A new isolate knows only the rendered
  // mode, and must let nobody past the line if the admitter has since switched to enforce.
  const mode = (): Mode => modeOf(env, context);
  if (mode() !== "enforce") await withTimeout(SHADOW_TIMEOUT_MS, client.snapshot(background));

  const { invitee } = await inviteOf(context);
  const ticket = await ticketToKeep(context, invitee);
  const admitted =
    mode() === "enforce" ? await redeemOrWalkIn(context, invitee, ticket) : undefined;
  if (admitted !== undefined) return { outcome: "admitted", pass: admitted };

  const isShadow = mode() === "shadow";
  const pass = isShadow
    ? await withTimeout(SHADOW_TIMEOUT_MS, requestWalkIn(context, invitee, true))
    : undefined;
  if (mode() === "enforce") return { outcome: "mustWait", ticket };
  return pass === undefined ? { outcome: "notEnforced" } : { outcome: "admitted", pass };
}
