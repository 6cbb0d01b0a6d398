// The load generator's HTTP client. It uses only the public protocol, as a visitor's app would.
import { type Dispatcher, Pool } from "undici";
import { z } from "zod";
import { messageOf } from "../../contracts/errors.ts";
import { ROOM_HEADER } from "../../contracts/messages/visitor.ts";
import { END_PASS_HEADER, PASS_HEADER, TICKET_HEADER } from "../../contracts/tokens/pass.ts";

/** Where the built-in visit goes. Nothing is POSTed to a path that is not given. */
export interface Paths {
  page: string;
  checkout?: string;
  core?: string;
}

export interface Tokens {
  pass?: string;
  ticket?: string;
}

export interface SiteRequest {
  method: string;
  /** The path, including its query. */
  path: string;
  headers: Record<string, string | undefined>;
  body?: string | Uint8Array;
  timeoutMs: number;
}

/** The fields that a visitor reads, from any answer that has them. */
const bodySchema = z
  .object({
    code: z.string(),
    room: z.string(),
    state: z.string(),
    ticket: z.string().nullable(),
    lane: z.string().nullable(),
    retryAfterSeconds: z.number().nullable(),
    reward: z.object({ rewardAmount: z.int() }),
  })
  .partial()
  .catch({});

export interface SiteResponse {
  /** 0 when no answer came, and then `text` says why. */
  status: number;
  headers: Dispatcher.ResponseData["headers"];
  text: string;
  body: z.output<typeof bodySchema>;
  pass?: string;
  endsPass?: boolean;
  /** The room to wait in, when the answer says that there is a line. */
  waitingRoom?: string;
  retryAfterMs: number;
}

const JSON_TIMEOUT_MS = 10_000;
const MAX_KEPT_BODY_BYTES = 5 * 1024 * 1024;

/** Reads the whole body, as a browser would, but keeps only the start of a large one. */
async function readText(body: AsyncIterable<Buffer>): Promise<string> {
  const kept: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of body) {
    if (bytes < MAX_KEPT_BODY_BYTES) kept.push(chunk);
    bytes += chunk.length;
  }
  return Buffer.concat(kept).toString();
}

function readJsonFields(text: string): SiteResponse["body"] {
  try {
    return text.startsWith("{") ? bodySchema.parse(JSON.parse(text)) : {};
  } catch {
    return {};
  }
}

function toResponse({ statusCode, headers }: Dispatcher.ResponseData, text: string): SiteResponse {
  const body = readJsonFields(text);
  const retryAfterSeconds = body.retryAfterSeconds ?? Number(headers["retry-after"]);
  return {
    status: statusCode,
    headers,
    text,
    body,
    pass: headers[PASS_HEADER.toLowerCase()]?.toString(),
    endsPass: headers[END_PASS_HEADER.toLowerCase()] === "1",
    waitingRoom:
      body.code === "waiting_room" ? body.room : headers[ROOM_HEADER.toLowerCase()]?.toString(),
    retryAfterMs: (retryAfterSeconds || 1) * 1000,
  };
}

/** It connects to one origin only, and follows no redirect, so no load can reach another host. */
export class SiteClient {
  readonly origin: string;
  readonly #pool: Pool;
  readonly #headers: Record<string, string>;

  /** `headers` are sent with every request. */
  constructor(url: string, headers: Record<string, string> = {}) {
    this.#headers = headers;
    this.origin = new URL(url).origin;
    this.#pool = new Pool(this.origin, { connections: 2000 });
  }

  /** Never rejects: a request that gets no response resolves with status 0. */
  async send(
    { timeoutMs, ...request }: SiteRequest,
    { pass, ticket }: Tokens,
  ): Promise<SiteResponse> {
    const headers = {
      ...this.#headers,
      ...request.headers,
      [PASS_HEADER]: pass,
      [TICKET_HEADER]: ticket,
    };
    const timeouts = { headersTimeout: timeoutMs, bodyTimeout: timeoutMs };
    try {
      const reply = await this.#pool.request({ ...request, ...timeouts, headers });
      // A stream that never ends would otherwise keep the rehearsal from ending.
      const tooLong = (): unknown => reply.body.destroy(new Error("the body did not end in time"));
      const deadline = setTimeout(tooLong, timeoutMs);
      return toResponse(reply, await readText(reply.body).finally(() => clearTimeout(deadline)));
    } catch (error) {
      return { status: 0, headers: {}, text: messageOf(error), body: {}, retryAfterMs: 1000 };
    }
  }

  /** Asks for JSON with a GET, or with a POST when there is something to send. */
  requestJson(path: string, tokens: Tokens, json?: object): Promise<SiteResponse> {
    const method = json === undefined ? "GET" : "POST";
    const headers = { accept: "application/json", "content-type": json && "application/json" };
    const body = JSON.stringify(json);
    return this.send({ method, path, headers, body, timeoutMs: JSON_TIMEOUT_MS }, tokens);
  }

  close(): Promise<void> {
    return this.#pool.destroy();
  }
}

export function succeeded({ status }: SiteResponse): boolean {
  return status >= 200 && status < 400;
}

/** Describes a response for a message. It leaves out the body, which may hold secrets. */
export function describeResponse({ status, text }: SiteResponse): string {
  return status === 0 ? `got no answer (${text || "the connection failed"})` : `answered ${status}`;
}
