import { visitorPath, type VisitorStatus } from "../../../contracts/messages/visitor.ts";
import { TURNSTILE_HEADER } from "../names.ts";
import { type Trouble, troubleOf } from "../view.ts";
import { rest } from "./rest.ts";
import { data, showTrouble } from "./screen.ts";
import { turnstileToken } from "./turnstile.ts";

const ANSWER_LIMIT_MS = 15_000;
const MAX_BACKOFF_SECONDS = 20;

export interface Reply {
  ok: boolean;
  /** Absent when the Worker knows of no ticket of ours. */
  status?: VisitorStatus;
}

type Call = "tickets" | "status" | "pass";

/** One try. It gives a reply, or the reason why there is none. */
async function send(call: Call): Promise<Reply | Trouble> {
  const { room, turnstileSiteKey } = data;
  const headers = new Headers();
  if (call === "tickets" && turnstileSiteKey !== undefined) {
    const token = await turnstileToken(turnstileSiteKey).catch(() => undefined);
    if (token === undefined) return navigator.onLine ? "checkFailed" : "reconnecting";
    headers.set(TURNSTILE_HEADER, token);
  }
  const method = call === "status" ? "GET" : "POST";
  const signal = AbortSignal.timeout(ANSWER_LIMIT_MS);
  try {
    const response = await fetch(visitorPath(room, call), { method, headers, signal });
    const body = (await response.json()) as VisitorStatus & { code?: string };
    if (body.code === "no_ticket" || body.state) {
      return { ok: response.ok, status: body.state && body };
    }
    if (call === "tickets" && body.code !== undefined) return troubleOf(body.code);
  } catch {
    // The network is down, or a proxy answered in the Worker's place.
  }
  return "reconnecting";
}

/** Tries until the Worker answers with a status, or says that we have no ticket. */
export async function ask(call: Call): Promise<Reply> {
  for (let backoff = 1; ; backoff = Math.min(MAX_BACKOFF_SECONDS, backoff * 2)) {
    const reply = await send(call);
    if (typeof reply === "object") {
      showTrouble(undefined);
      return reply;
    }
    showTrouble(reply);
    await rest(backoff, backoff);
  }
}

/** Tabs that open together join one after the other, so the second finds the first one's cookie. */
export function join(): Promise<Reply> {
  const { locks } = navigator as Partial<Navigator>;
  const joinNow = (): Promise<Reply> => ask("tickets");
  return locks?.request(`surgegate ${data.room}`, joinNow).catch(joinNow) ?? joinNow();
}
