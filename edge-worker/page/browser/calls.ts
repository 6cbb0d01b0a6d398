import { visitorPath, type VisitorStatus } from "../../../contracts/messages/visitor.ts";
import { TURNSTILE_HEADER } from "../../http/page-names.ts";
import { type Warning, warningFor } from "../view.ts";
import { sleep } from "./sleep.ts";
import { data, showWarning } from "./screen.ts";
import { turnstileToken } from "./turnstile.ts";

const TIMEOUT_MS = 15_000;
const MAX_BACKOFF_SECONDS = 20;

export interface Reply {
  ok: boolean;
  /** Whether the Worker held this poll, so that the next may follow at once. */
  wasHeld: boolean;
  /** Absent when the Worker knows of no ticket of ours, or asks for an invite. */
  status?: VisitorStatus;
}

type Call = "tickets" | "status" | "pass";

/** Makes one try, and returns the reply or the warning to show. */
async function send(call: Call, waitSeconds: number): Promise<Reply | Warning> {
  const { room, turnstileSiteKey } = data;
  const headers = new Headers(waitSeconds ? { prefer: `wait=${waitSeconds}` } : {});
  if (call === "tickets" && turnstileSiteKey !== undefined) {
    const token = await turnstileToken(turnstileSiteKey).catch(() => undefined);
    if (token === undefined) return navigator.onLine ? "checkFailed" : "reconnecting";
    headers.set(TURNSTILE_HEADER, token);
  }
  const method = call === "status" ? "GET" : "POST";
  const signal = AbortSignal.timeout(TIMEOUT_MS + waitSeconds * 1000);
  try {
    const response = await fetch(visitorPath(room, call), { method, headers, signal });
    const body = (await response.json()) as VisitorStatus & { code?: string };
    if (body.code === "no_ticket" || body.code === "invite_required" || body.state) {
      const wasHeld = response.headers.has("preference-applied");
      return { ok: response.ok, wasHeld, status: body.state && body };
    }
    if (call === "tickets" && body.code !== undefined) return warningFor(body.code);
  } catch {
    // The network is down, or a proxy answered in the Worker's place.
  }
  return "reconnecting";
}

/** Tries until the Worker answers with a status, or says that we have no ticket. */
export async function callWorker(call: Call, waitSeconds = 0): Promise<Reply> {
  for (let backoff = 1; ; backoff = Math.min(MAX_BACKOFF_SECONDS, backoff * 2)) {
    const reply = await send(call, waitSeconds);
    if (typeof reply === "object") {
      showWarning(undefined);
      return reply;
    }
    showWarning(reply);
    await sleep(backoff, backoff);
  }
}

/** Tabs that open together join one after the other, so the second finds the first one's cookie. */
export function join(): Promise<Reply> {
  const { locks } = navigator as Partial<Navigator>;
  const joinNow = (): Promise<Reply> => callWorker("tickets");
  return locks?.request(`surgegate ${data.room}`, joinNow).catch(joinNow) ?? joinNow();
}
