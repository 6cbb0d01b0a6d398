import type { Ticket } from "../room/messages.ts";

export const TICKETS_PER_HUB = 4000;
/** Neighbours in the line connect at the same moment. This many may do so at one hub. */
const BURST_PER_HUB = 400;
const STRIPES = [1, 4, 16, 64];
const MOST_STRIPES = 128;

/**
 * Which hub holds a ticket's sockets. A short line needs one hub. The longer the line that a
 * visitor joined, the more hubs their neighbours are dealt over, and new hubs follow as it grows.
 */
export function hubName(room: string, { number, joinedAtPosition }: Ticket): string {
  const stripes = STRIPES.find((it) => joinedAtPosition <= it * BURST_PER_HUB) ?? MOST_STRIPES;
  const block = Math.floor(number / (stripes * TICKETS_PER_HUB));
  return `${room}:${stripes}:${block}:${number % stripes}`;
}
