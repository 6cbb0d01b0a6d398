import type { Ticket } from "../room/messages.ts";

export const TICKETS_PER_HUB = 4000;
/** Visitors with nearby numbers connect at the same moment. One hub takes this many of them. */
const BURST_PER_HUB = 400;
const STRIPES = [1, 4, 16, 64];
const MAX_STRIPES = 128;

/**
 * Names the hub that holds a ticket's sockets. A short line needs one hub. In a longer line,
 * consecutive numbers are striped over more hubs, and each block of numbers gets new hubs.
 */
export function hubName(room: string, { lane, number, joinedAtPosition }: Ticket): string {
  const stripes = STRIPES.find((it) => joinedAtPosition <= it * BURST_PER_HUB) ?? MAX_STRIPES;
  const block = Math.floor(number / (stripes * TICKETS_PER_HUB));
  const name = `${room}:${stripes}:${block}:${number % stripes}`;
  return lane === undefined ? name : `${name}:${lane}`;
}
