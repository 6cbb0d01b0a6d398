import { modeOf } from "../context.ts";
import type { Ticket } from "../room/messages.ts";
import type { StatusContext } from "../status/queue-status.ts";

/** Whether the room refuses everyone without an invite, by the settings that this isolate has. */
export function isInviteOnly(context: StatusContext): boolean {
  return context.room.inviteOnly && modeOf(context.env, context) === "enforce";
}

/** As `isInviteOnly`, but an isolate that has been idle first asks whether that is still so. */
export async function isStillInviteOnly(context: StatusContext): Promise<boolean> {
  if (isInviteOnly(context)) await context.client.snapshot(context.background);
  return isInviteOnly(context);
}

/** Whether the ticket was taken without an invite, in a room that has since become invite-only. */
export function needsInvite(context: StatusContext, ticket: Ticket): boolean {
  return !ticket.invited && isInviteOnly(context);
}
