import { visitorPath, type VisitorStatus } from "../../../contracts/messages/visitor.ts";
import { TURNSTILE_HEADER } from "../names.ts";
import { rest } from "./rest.ts";
import { data, showOffline } from "./screen.ts";
import { turnstileToken } from "./turnstile.ts";

const ANSWER_LIMIT_MS = 15_000;
const MAX_BACKOFF_SECONDS = 20;

export interface Reply {
  ok: boolean;
  /** Absent when the Worker knows of no ticket of ours. */
  status?: VisitorStatus;
}

async function send(call: "tickets" | "status" | "pass"): Promise<Response> {
  const { room, turnstileSiteKey } = data;
  const headers = new Headers();
  if (call === "tickets" && turnstileSiteKey !== undefined) {
    headers.set(TURNSTILE_HEADER, await turnstileToken(turnstileSiteKey));
  }
  const method = call === "status" ? "GET" : "POST";
  const signal = AbortSignal.timeout(ANSWER_LIMIT_MS);
  return fetch(visitorPath(room, call), { method, headers, signal });
}

/** Tries until the Worker answers with a status, or says that we have no ticket. */
export async function ask(call: "tickets" | "status" | "pass"): Promise<Reply> {
  for (let backoff = 1; ; backoff = Math.min(MAX_BACKOFF_SECONDS, backoff * 2)) {
    try {
      const response = await send(call);
      const body = (await response.json()) as VisitorStatus & { code?: string };
      if (body.code === "no_ticket" || body.state) {
        showOffline(false);
        return { ok: response.ok, status: body.state && body };
      }
    } catch {
      // The network is down, or a proxy answered in the Worker's place.
    }
    showOffline(true);
    await rest(backoff, backoff);
  }
}

/** Tabs that open together join one after the other, so the second finds the first one's cookie. */
export function join(): Promise<Reply> {
  const { locks } = navigator as Partial<Navigator>;
  const joinNow = (): Promise<Reply> => ask("tickets");
  return locks?.request(`surgegate ${data.room}`, joinNow).catch(joinNow) ?? joinNow();
}
