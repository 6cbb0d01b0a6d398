// `fetch` takes every custom header along a redirect, to other origins too. Requests that carry
// our tokens therefore follow redirects here, one step at a time.

/** Asks the Worker for a redirect as a 204 with this header, since browsers hide a real one. */
const REDIRECT_HEADER = "Surgegate-Redirect";
const REDIRECT_STATUSES = new Set([301, 302, 303, 307, 308]);
/** The limit of `fetch` itself. */
const MAX_REDIRECTS = 20;
const BODY_HEADERS = ["content-encoding", "content-language", "content-location", "content-type"];
const CREDENTIAL_HEADERS = ["authorization", "proxy-authorization", "cookie", "host"];

export interface SendOptions {
  fetch: typeof fetch;
  /** Our headers for the request's own origin. They are read anew for each redirect. */
  tokenHeaders: () => Record<string, string>;
  /** Called with each answer from the request's own origin, redirects included. */
  onResponse?: (response: Response) => void;
  /** Options that a `Request` does not give back, such as Node's `dispatcher`. */
  init?: RequestInit;
}

export interface Sent {
  response: Response;
  /** The token headers that were sent with the request that got this response. */
  tokenHeaders: Record<string, string>;
}

function originOf(url: string): string {
  return new URL(url).origin;
}

/** The request that the Fetch standard sends after a redirect of this status. */
export async function redirectedRequest(
  request: Request,
  url: string,
  status: number,
  init: RequestInit | undefined,
): Promise<Request> {
  const { method, cache, credentials, integrity, keepalive, mode, referrerPolicy } = request;
  const becomesGet = status === 303 ? method !== "HEAD" : status <= 302 && method === "POST";
  const hasBody = !becomesGet && method !== "GET" && method !== "HEAD";

  const headers = new Headers(request.headers);
  const dropped = [
    ...(becomesGet ? [...BODY_HEADERS, "content-length"] : []),
    ...(originOf(url) === originOf(request.url) ? [] : CREDENTIAL_HEADERS),
  ];
  for (const name of dropped) headers.delete(name);

  return new Request(url, {
    ...init,
    cache,
    credentials,
    integrity,
    keepalive,
    mode,
    referrerPolicy,
    signal: request.signal,
    headers,
    method: becomesGet ? "GET" : method,
    body: hasBody ? await request.clone().arrayBuffer() : null,
  });
}

/** Leaves redirects to `fetch`, which is safe for a request without our headers. */
async function sendWithoutTokens(
  request: Request,
  origin: string,
  options: SendOptions,
): Promise<Sent> {
  const response = await options.fetch(request.clone());
  if (originOf(response.url || request.url) === origin) options.onResponse?.(response);
  return { response, tokenHeaders: {} };
}

function withTokens(request: Request, tokenHeaders: Record<string, string>): Request {
  const isFollowed = request.redirect === "follow";
  const { referrer, referrerPolicy } = request;
  const redirect = isFollowed ? "manual" : request.redirect;
  const copy = new Request(request.clone(), { redirect, referrer, referrerPolicy });
  for (const [name, value] of Object.entries(tokenHeaders)) copy.headers.set(name, value);
  if (isFollowed) copy.headers.set(REDIRECT_HEADER, "manual");
  return copy;
}

function redirectOf(response: Response, from: string): { status: number; url: string } | undefined {
  const status = Number(response.headers.get(REDIRECT_HEADER) ?? response.status);
  const location = response.headers.get("location");
  if (!REDIRECT_STATUSES.has(status) || location === null) return undefined;
  const url = new URL(location, from);
  if (!/^https?:$/.test(url.protocol)) throw new TypeError("redirected to a URL that is not HTTP");
  return { status, url: url.href };
}

/** Sends a request as `fetch` would, with our headers for as long as it stays on its origin. */
export async function sendWithinOrigin(first: Request, options: SendOptions): Promise<Sent> {
  const origin = originOf(first.url);
  let request = first;

  const finish = (sent: Sent): Sent => {
    if (request !== first) Object.defineProperty(sent.response, "redirected", { value: true });
    return sent;
  };

  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    const tokenHeaders = originOf(request.url) === origin ? options.tokenHeaders() : {};
    if (Object.keys(tokenHeaders).length === 0) {
      return finish(await sendWithoutTokens(request, origin, options));
    }
    const response = await options.fetch(withTokens(request, tokenHeaders));
    options.onResponse?.(response);
    if (request.redirect !== "follow") return { response, tokenHeaders };

    // The redirect did not pass the Worker, so the path needs no pass. Only a read may be repeated.
    const isRead = request.method === "GET" || request.method === "HEAD";
    if (response.type === "opaqueredirect" && isRead) {
      return finish(await sendWithoutTokens(request, origin, options));
    }
    const redirect = redirectOf(response, request.url);
    if (redirect === undefined) return finish({ response, tokenHeaders });
    await response.body?.cancel();
    request = await redirectedRequest(request, redirect.url, redirect.status, options.init);
  }
  throw new TypeError("too many redirects");
}
