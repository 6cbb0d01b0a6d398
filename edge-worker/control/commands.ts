// Parses the bodies that contracts/messages/room.ts defines. Its zod schemas would make the Worker
// many times larger and slow every cold start, so a test checks that the two accept the same
// bodies.
import type { ControlCommand } from "../room/room.ts";
import { isMode } from "../settings.ts";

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

function parseOperatorCommand({ action, text }: Fields): ControlCommand | undefined {
  if (action === "pause" || action === "resume" || action === "reset") return { action };
  if (action !== "notice") return undefined;
  const isNotice = text === null || (typeof text === "string" && text.length <= MAX_NOTICE_LENGTH);
  return isNotice ? { action, text } : undefined;
}

export function parseCommand(call: string, body: unknown): ControlCommand | undefined {
  if (typeof body !== "object" || body === null) return undefined;
  return call === "rate" ? parseRate(body as Fields) : parseOperatorCommand(body as Fields);
}

export function expectedBody(call: string): string {
  return call === "rate"
    ? "expected {admitPerSecond, validForMs, fallbackPerSecond, mode, campaignClosed?}"
    : `expected {action}: pause, resume, reset, or notice with a text of up to ${MAX_NOTICE_LENGTH} characters or null`;
}
