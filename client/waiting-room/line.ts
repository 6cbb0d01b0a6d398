import { sendWithinOrigin } from "./redirects.ts";
import { PASS_HEADER, TICKET_HEADER, type Tokens, unlessAborted } from "./tokens.ts";

/** Less than the 30 s after which many proxies give up on a request. */
const LONG_POLL_SECONDS = 25;
const MAX_BACKOFF_SECONDS = 20;

export interface LineStatus {
  state: "waiting" | "called" | "lapsed" | "paused" | "ended";
  /** The lane that the visitor waits in. It is `main` unless an invite names another. */
  lane: string | null;
  /** On the first status, if the invite gave nothing and the visitor waits like anyone else. */
  inviteRefused?: "invalid" | "expired" | "early" | "foreign";
  /** 1 is next. Null before a scheduled opening. */
  position: number | null;
  /** Null while the line stands still. */
  etaSeconds: number | null;
  etaRangeSeconds: [number, number] | null;
  /** From 0 to 1. */
  progress: number | null;
  opensInSeconds: number | null;
  notice: string | null;
  campaignClosed: boolean;
}

export interface Refusal {
  join: string;
  turnstileSiteKey?: string;
}

/** The body of a response from the Worker: either a status or a problem. */
interface Answer extends Partial<LineStatus> {
  ticket?: string | null;
  pass?: string;
  retryAfterSeconds?: number;
  code?: string;
  detail?: string;
}

export interface LineOptions {
  /** Called with each status while a request waits. */
  onProgress?: (status: LineStatus) => void;
  /** Gives a fresh Turnstile token for the action `surgegate-join`, in rooms that ask for one. */
  turnstile?: (siteKey: string) => Promise<string>;
  /** An invite, or a function that gets one from your backend. It is sent when joining a line. */
  invite?: string | (() => string | Promise<string>);
  fetch: typeof fetch;
  tokens: Tokens;
  signal: AbortSignal;
}

/** Thrown when waiting cannot help. `code` is `lapsed`, `ended`, or the Worker's error code. */
export class WaitingRoomError extends Error {
  override readonly name = "WaitingRoomError";
  readonly code: string;

  constructor(code: string, message: string) {
    super(message);
    this.code = code;
  }
}

/**
 * Recognises a refusal that joining the line can overcome, as opposed to one from Envoy, the app or
 * another site. An invite-only room's refusal is such a one only for a visitor who has an invite.
 */
export async function refusalOf(
  response: Response,
  origin: string,
  hasInvite: boolean,
): Promise<Refusal | undefined> {
  const expectedCode = hasInvite && response.status === 403 ? "invite_required" : "waiting_room";
  const isProblem = response.headers.get("content-type") === "application/problem+json";
  if (![429, 403].includes(response.status) || !isProblem) return undefined;
  if (response.redirected && new URL(response.url).origin !== origin) return undefined;
  const body = await response
    .clone()
    .json()
    .catch(() => null);
  if ((body as Answer | null)?.code !== expectedCode) return undefined;
  // The ticket goes to this URL, so only its path is taken from the answer.
  const refusal = body as Refusal;
  return { ...refusal, join: origin + new URL(refusal.join).pathname };
}

async function sleep(seconds: number, signal: AbortSignal): Promise<void> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const jitteredMs = seconds * (1000 + Math.random() * 250);
  const elapsed = new Promise((resolve) => (timer = setTimeout(resolve, jitteredMs)));
  await unlessAborted(elapsed, signal).finally(() => clearTimeout(timer));
}

interface Reply {
  answer: Answer;
  /** The Worker held the poll, so the next one may follow at once. */
  wasHeld: boolean;
}

async function replyOf(response: Response): Promise<Reply> {
  const answer = (await response.json()) as Answer;
  return { answer, wasHeld: response.headers.has("preference-applied") };
}

/** Calls the Worker, and retries until it gets a status or an error that is final. */
async function callWorker(
  call: string,
  refusal: Refusal,
  options: LineOptions,
  waitSeconds = 0,
): Promise<Reply> {
  const { fetch: send, tokens, turnstile, invite, signal } = options;
  for (let backoff = 1; ; backoff = Math.min(MAX_BACKOFF_SECONDS, backoff * 2)) {
    const ticket = tokens.get(TICKET_HEADER);
    const headers: Record<string, string> = ticket === null ? {} : { [TICKET_HEADER]: ticket };
    if (call === "tickets" && refusal.turnstileSiteKey && turnstile) {
      headers["Surgegate-Turnstile"] = await turnstile(refusal.turnstileSiteKey);
    }
    if (call === "tickets" && invite !== undefined) {
      headers["Surgegate-Invite"] = typeof invite === "string" ? invite : await invite();
    }
    if (waitSeconds > 0) headers.Prefer = `wait=${waitSeconds}`;
    const method = call === "status" ? "GET" : "POST";
    const request = new Request(new URL(call, refusal.join), { method, signal });
    const reply = await sendWithinOrigin(request, { fetch: send, tokenHeaders: () => headers })
      .then(({ response }) => replyOf(response))
      .catch((): Reply => ({ answer: {}, wasHeld: false }));
    const { answer } = reply;
    if (answer.state !== undefined || (answer.code && !answer.retryAfterSeconds)) return reply;
    await sleep(Math.max(backoff, answer.retryAfterSeconds ?? 0), signal);
  }
}

/** Joins, or carries on with a stored ticket, and returns once the request may be sent again. */
export async function waitForPass(refusal: Refusal, options: LineOptions): Promise<void> {
  const { tokens, signal, onProgress } = options;
  let { answer } = await callWorker("tickets", refusal, options);
  // The first poll is sent at once, because the Worker will usually hold it.
  let mayPollNow = true;
  for (;;) {
    const { state, ticket, code = "unexpected_answer", detail = "" } = answer;
    if (state === undefined) throw new WaitingRoomError(code, detail);
    if (ticket) tokens.set(TICKET_HEADER, ticket);
    onProgress?.(answer as LineStatus);
    if (state === "ended") throw new WaitingRoomError(state, "the room has ended");
    if (state === "lapsed") {
      throw new WaitingRoomError(state, "the turn has passed; send the request again to rejoin");
    }
    if (state === "called") {
      answer = (await callWorker("pass", refusal, options)).answer;
      // With the gate switched off there is neither a refusal nor a pass.
      if (answer.code === undefined) return tokens.set(PASS_HEADER, answer.pass ?? null);
    }
    const sleeps = state === "called" || !mayPollNow;
    if (sleeps) await sleep(answer.retryAfterSeconds ?? 1, signal);
    // After a sleep there may be news already, so that poll asks to be held only for a moment.
    const polled = await callWorker("status", refusal, options, sleeps ? 1 : LONG_POLL_SECONDS);
    answer = polled.answer;
    mayPollNow = polled.wasHeld;
  }
}
