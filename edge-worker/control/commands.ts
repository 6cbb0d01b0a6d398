// Parses the bodies that contracts/messages/room.ts defines. Its zod schemas would make the Worker
// many times larger and slow every cold start, so a test checks that the two accept the same
// bodies.
import type { RoomCall } from "../../contracts/messages/room.ts";
import type { ControlCommand } from "../room/room.ts";
import { isMode } from "../settings.ts";
import { isLiveSettings } from "./check-settings.ts";

const MAX_NOTICE_LENGTH = 500;

type Fields = Record<string, unknown>;

const isRate = (value: unknown): value is number => Number.isFinite(value) && Number(value) >= 0;

function parseRate(fields: Fields): ControlCommand | undefined {
  const { admitPerSecond, validForMs, fallbackPerSecond, mode, campaignClosed } = fields;
  if (!isRate(admitPerSecond) || !isRate(fallbackPerSecond)) return undefined;
  if (!isRate(validForMs) || !Number.isSafeInteger(validForMs)) return undefined;
  if (!isMode(mode)) return undefined;
  if (campaignClosed !== undefined && typeof campaignClosed !== "boolean") return undefined;
  return { action: "rate", admitPerSecond, validForMs, fallbackPerSecond, mode, campaignClosed };
}

const isText = (value: unknown): value is string | null =>
  value === null || (typeof value === "string" && value.length <= MAX_NOTICE_LENGTH);

function parseOperatorCommand({
  action,
  text,
  message = null,
}: Fields): ControlCommand | undefined {
  if (action === "pause" || action === "resume" || action === "reset") return { action };
  if (action === "end" && isText(message)) {
    return { action: "pause", ending: { message: message || null } };
  }
  return action === "notice" && isText(text) ? { action, text } : undefined;
}

function parseSettings(settings: Fields): ControlCommand | undefined {
  return isLiveSettings(settings) ? { action: "settings", settings } : undefined;
}

const PARSERS = { rate: parseRate, commands: parseOperatorCommand, settings: parseSettings };

export const EXPECTED_BODIES: Record<RoomCall, string> = {
  rate: "expected {admitPerSecond, validForMs, fallbackPerSecond, mode, campaignClosed?}",
  commands: `expected {action}: pause, resume, reset, end with an optional message, or notice with a text or null; a text has up to ${MAX_NOTICE_LENGTH} characters`,
  settings:
    "expected {version, textsVersion, rules, page}, from an admitter of the Worker's own release",
};

export function parseCommand(call: RoomCall, body: unknown): ControlCommand | undefined {
  if (typeof body !== "object" || body === null) return undefined;
  return PARSERS[call](body as Fields);
}
