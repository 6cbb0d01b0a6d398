// Reads the bodies of contracts/messages/room.ts. Its zod schemas would make the Worker many times
// larger, and slow every cold start; a test holds the two to the same verdicts.
import type { Mode } from "../../contracts/config/values.ts";
import type { Order } from "../room/room.ts";

const MAX_NOTICE_LENGTH = 500;

type Fields = Record<string, unknown>;

const isRate = (value: unknown): value is number => Number.isFinite(value) && Number(value) >= 0;

export const isMode = (value: unknown): value is Mode =>
  value === "enforce" || value === "shadow" || value === "off";

function rateOrder(fields: Fields): Order | undefined {
  const { admitPerSecond, validForMs, fallbackPerSecond, mode, campaignClosed } = fields;
  if (!isRate(admitPerSecond) || !isRate(fallbackPerSecond)) return undefined;
  if (!isRate(validForMs) || !Number.isSafeInteger(validForMs)) return undefined;
  if (!isMode(mode)) return undefined;
  if (campaignClosed !== undefined && typeof campaignClosed !== "boolean") return undefined;
  return { action: "rate", admitPerSecond, validForMs, fallbackPerSecond, mode, campaignClosed };
}

function commandOrder({ action, text }: Fields): Order | undefined {
  if (action === "pause" || action === "resume" || action === "reset") return { action };
  if (action !== "notice") return undefined;
  const isNotice = text === null || (typeof text === "string" && text.length <= MAX_NOTICE_LENGTH);
  return isNotice ? { action, text } : undefined;
}

export function orderOf(call: string, body: unknown): Order | undefined {
  if (typeof body !== "object" || body === null) return undefined;
  return call === "rate" ? rateOrder(body as Fields) : commandOrder(body as Fields);
}

export function expectedBody(call: string): string {
  return call === "rate"
    ? "expected {admitPerSecond, validForMs, fallbackPerSecond, mode, campaignClosed?}"
    : `expected {action}: pause, resume, reset, or notice with a text of up to ${MAX_NOTICE_LENGTH} characters or null`;
}
