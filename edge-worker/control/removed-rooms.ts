// The admitter sends the mode to each room in the config. A room that was renamed or removed there
// stays in the deployed Worker until the next deploy, and must still follow the off switch.
import { settings } from "../built-in.ts";
import { roomContextOf } from "../context.ts";
import type { Env } from "../env.ts";
import { json, problem, roomUnreachable } from "../http/responses.ts";
import { sendCommand } from "../room-client/stubs.ts";
import { isMode } from "../settings.ts";

export async function setModeOfRemovedRooms(body: unknown, env: Env): Promise<Response> {
  const { mode, configured } = Object(body) as Record<string, unknown>;
  if (!isMode(mode) || !Array.isArray(configured)) {
    return problem(400, "bad_request", "expected {mode, configured: [the config's room names]}");
  }
  const removed = settings.rooms.filter(({ name }) => !configured.includes(name));
  const outcomes = await Promise.allSettled(
    removed.map(async ({ name, admitPerSecond: { fallback } }) => {
      // The admitter no longer sets this room's rate, so it admits at its fallback rate.
      const rate = { admitPerSecond: fallback, fallbackPerSecond: fallback, validForMs: 0 };
      const command = { action: "rate", ...rate, mode } as const;
      const roomContext = roomContextOf(name, env);
      if (roomContext !== undefined) await sendCommand(roomContext, command, env);
    }),
  );
  if (outcomes.some(({ status }) => status === "rejected")) return roomUnreachable();
  return json({ rooms: removed.map(({ name }) => name) });
}
