// The crowd's view of a site: plain HTTP and the public protocol, nothing else.
import { Pool } from "undici";
import { z } from "zod";
import { PASS_HEADER, TICKET_HEADER } from "../../contracts/tokens/pass.ts";

export interface Paths {
  page: string;
  checkout: string;
  core: string;
}

export interface Tokens {
  pass?: string;
  ticket?: string;
}

/** The fields that a visitor reads, from any answer that has them. */
const bodySchema = z
  .object({
    state: z.string(),
    join: z.string(),
    ticket: z.string().nullable(),
    retryAfterSeconds: z.number().nullable(),
    reward: z.object({ rewardAmount: z.int() }),
  })
  .partial()
  .catch({});

export interface Answer {
  /** 0 when no answer came. */
  status: number;
  pass?: string;
  retryAfterMs: number;
  body: z.output<typeof bodySchema>;
}

const TIMEOUT_MS = 10_000;

export class Site {
  readonly #pool: Pool;

  constructor(url: string) {
    const timeouts = { headersTimeout: TIMEOUT_MS, bodyTimeout: TIMEOUT_MS };
    this.#pool = new Pool(new URL(url).origin, { connections: 2000, ...timeouts });
  }

  /** A GET, or a POST when there is something to send. It never rejects. */
  async ask(path: string, { pass, ticket }: Tokens, send?: object): Promise<Answer> {
    const headers = {
      accept: "application/json",
      "content-type": send && "application/json",
      [PASS_HEADER]: pass,
      [TICKET_HEADER]: ticket,
    };
    try {
      const method = send === undefined ? "GET" : "POST";
      const reply = await this.#pool.request({ path, method, headers, body: JSON.stringify(send) });
      const body = bodySchema.parse(await reply.body.json().catch(() => undefined));
      const retryAfterSeconds = body.retryAfterSeconds ?? Number(reply.headers["retry-after"]);
      return {
        status: reply.statusCode,
        pass: reply.headers[PASS_HEADER.toLowerCase()]?.toString(),
        retryAfterMs: (retryAfterSeconds || 1) * 1000,
        body,
      };
    } catch {
      return { status: 0, retryAfterMs: 1000, body: {} };
    }
  }

  close(): Promise<void> {
    return this.#pool.destroy();
  }
}

export function succeeded({ status }: Answer): boolean {
  return status >= 200 && status < 400;
}
