// A fetch for apps, which waits in line whenever Surgegate's Worker says so.
import { type LineOptions, turnedAway, waitForPass } from "./line.ts";
import { PASS_HEADER, TICKET_HEADER, Tokens, type TokenStorage } from "./tokens.ts";

export { type LineStatus, WaitingRoomError } from "./line.ts";

export interface WaitingFetchOptions extends Partial<Omit<LineOptions, "tokens" | "signal">> {
  /** Keeps the place and the pass across restarts, as `localStorage` does. Default: memory. */
  storage?: TokenStorage;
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

    for (;;) {
      const attempt = request.clone();
      const sentPass = tokens.get(PASS_HEADER);
      if (sentPass !== null) attempt.headers.set(PASS_HEADER, sentPass);
      const response = await send(attempt);
      tokens.takePassFrom(response);
      const refusal = await turnedAway(response);
      if (refusal === undefined) return response;
      // A request that was turned away never reached the backend, so even a POST is safe to repeat.
      // One that was redirected has been carried out, and only where it led may be asked for again.
      if (response.redirected) {
        if (request.method !== "GET" || new URL(response.url).origin !== origin) return response;
        request = new Request(response.url, request);
      }

      await tokens.inTurn(request.signal, async () => {
        const hasNewPass = ![sentPass, null].includes(tokens.get(PASS_HEADER));
        if (hasNewPass) return;
        await waitForPass(refusal, { ...options, fetch: send, tokens, signal: request.signal });
        tokens.set(TICKET_HEADER, null);
      });
    }
  };
}
