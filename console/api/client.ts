// The client of the admitter's API. Paths are relative, so the console works under a path prefix.
import { CSRF_HEADER } from "../../contracts/messages/sign-in.ts";

const TIMEOUT_MS = 20_000;

/** A call that failed. `code` is the server's, or `no_answer`. */
export class Problem extends Error {
  readonly code: string;
  /** The input that the server refused, by its name in the API. */
  readonly field: string | undefined;

  constructor(code: string, message: string, field?: string) {
    super(message);
    this.code = code;
    this.field = field;
  }
}

async function problemOf(response: Response): Promise<Problem> {
  const body: unknown = await response.json().catch(() => null);
  const { code, detail, field } = Object(body) as Record<string, string | undefined>;
  return new Problem(
    code ?? "bad_answer",
    detail ?? `the server answered ${response.status}`,
    field,
  );
}

export class Client {
  readonly #token: string | undefined;
  readonly #onUnauthorized: () => void;

  /** Without a token, the browser's session cookie says who is calling. */
  constructor(token: string | undefined, onUnauthorized: () => void) {
    this.#token = token;
    this.#onUnauthorized = onUnauthorized;
  }

  async #send(path: string, request: RequestInit): Promise<Response> {
    const headers = {
      "content-type": "application/json",
      [CSRF_HEADER]: "1",
      ...(this.#token !== undefined && { authorization: `Bearer ${this.#token}` }),
    };
    const response = await fetch(path, { ...request, headers, cache: "no-store" }).catch(() => {
      const caveat = request.method === undefined ? "" : ", so this may or may not have been done";
      throw new Problem("no_answer", `the admitter does not answer${caveat}`);
    });
    if (response.status === 401) this.#onUnauthorized();
    if (!response.ok) throw await problemOf(response);
    return response;
  }

  async get<Answer>(path: string, timeoutMs = TIMEOUT_MS): Promise<Answer> {
    const response = await this.#send(path, { signal: AbortSignal.timeout(timeoutMs) });
    return (await response.json()) as Answer;
  }

  async act<Answer = void>(
    method: "POST" | "PUT" | "DELETE",
    path: string,
    body?: object,
  ): Promise<Answer> {
    const signal = AbortSignal.timeout(TIMEOUT_MS);
    const response = await this.#send(path, { method, body: JSON.stringify(body), signal });
    return (await response.json().catch(() => {
      throw new Problem(
        "no_answer",
        "the answer was cut off, so this may or may not have been done",
      );
    })) as Answer;
  }

  /** A link cannot carry the token, so the file is fetched and then handed to the browser. */
  async download(path: string, name: string): Promise<void> {
    const bytes = await (await this.#send(path, {})).blob();
    const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }
}
