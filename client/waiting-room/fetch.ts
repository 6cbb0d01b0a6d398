// A fetch for apps, which waits in line whenever Surgegate's Worker says so.
import { type LineOptions, refusalOf, waitForPass } from "./line.ts";
import { redirectedRequest, sendWithinOrigin } from "./redirects.ts";
import { PASS_HEADER, TICKET_HEADER, Tokens, type TokenStorage } from "./tokens.ts";

export { type LineStatus, WaitingRoomError } from "./line.ts";

export interface WaitingFetchOptions extends Partial<Omit<LineOptions, "tokens" | "signal">> {
  /** Keeps the place and the pass across restarts, as `localStorage` does. Default: memory. */
  storage?: TokenStorage;
}

/** Ends the loop when `fetch` keeps following a redirect, without our headers, to a gated URL. */
const MAX_REFUSALS_WITH_PASS_UNSENT = 3;

/**
 * On a page of the request's own origin the browser sends the pass as a cookie. It keeps a cookie
 * from other hosts by itself, so redirects then need no care of ours.
 */
function isPassSentAsCookie({ url, credentials }: Request): boolean {
  const page = globalThis as { origin?: string; navigator?: { cookieEnabled?: boolean } };
  const hasCookies = page.navigator?.cookieEnabled === true && credentials !== "omit";
  return hasCookies && page.origin === new URL(url).origin;
}

/**
 * Use one for each room. Requests that are turned away together share one place in the line.
 *
 * @example
 * const shopFetch = createWaitingFetch({ onProgress: ({ position }) => show(position) });
 * const response = await shopFetch("https://shop.example/sale/items", { signal });
 */
export function createWaitingFetch(options: WaitingFetchOptions = {}): typeof fetch {
  const send: typeof fetch = options.fetch ?? ((input, init) => fetch(input, init));
  const tokensByOrigin = new Map<string, Tokens>();

  return async (input, init) => {
    let request = new Request(input, init);
    const { origin } = new URL(request.url);
    const tokens = tokensByOrigin.get(origin) ?? new Tokens(origin, options.storage);
    tokensByOrigin.set(origin, tokens);
    let usesHeader = !isPassSentAsCookie(request);
    let refusalsWithPassUnsent = 0;

    const passHeader = (): Record<string, string> => {
      const pass = usesHeader ? tokens.get(PASS_HEADER) : null;
      return pass === null ? {} : { [PASS_HEADER]: pass };
    };

    for (;;) {
      const { response, tokenHeaders } = await sendWithinOrigin(request, {
        fetch: send,
        init,
        tokenHeaders: passHeader,
        onResponse: (answer) => tokens.takePassFrom(answer),
      });
      const refusal = await refusalOf(response, origin, options.invite !== undefined);
      if (refusal === undefined) return response;
      // A request that was turned away never reached the backend, so even a POST is safe to repeat.
      // One that was redirected has been carried out, and only where it led may be asked for again.
      if (response.redirected) {
        if (request.method !== "GET") return response;
        request = await redirectedRequest(request, response.url, 302, init);
      }

      // Before waiting, try a pass that was not sent, or that another request has got meanwhile.
      const refusedPass = tokenHeaders[PASS_HEADER] ?? null;
      if (refusedPass === null && tokens.get(PASS_HEADER) !== null) refusalsWithPassUnsent += 1;
      if (refusalsWithPassUnsent > MAX_REFUSALS_WITH_PASS_UNSENT) return response;
      usesHeader = true;
      await tokens.runExclusive(request.signal, async () => {
        const hasOtherPass = ![refusedPass, null].includes(tokens.get(PASS_HEADER));
        if (hasOtherPass) return;
        await waitForPass(refusal, { ...options, fetch: send, tokens, signal: request.signal });
        tokens.set(TICKET_HEADER, null);
      });
    }
  };
}
