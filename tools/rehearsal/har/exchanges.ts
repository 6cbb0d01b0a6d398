// Picks the requests of a recording that make up the visit, and joins each to its redirects.
import { isRedirect } from "../script/request.ts";
import { type Entry, headerOf, recordedUrl, responseType } from "./entries.ts";

/** A request, and the entry that answered it in the end. They are one entry without a redirect. */
export interface Exchange {
  first: Entry;
  last: Entry;
}

export interface Selection {
  /** The origin of the site that was recorded. */
  origin: string | undefined;
  exchanges: Exchange[];
  otherHosts: string[];
}

const STATIC_KIND =
  /^(?:image|style|stylesheet|script|font|media|audio|video|track|texttrack|manifest|\w*worker)$/;
const STATIC_TYPE = /^(?:image|font|audio|video)\/|css|javascript|font-|wasm|manifest/;
const STATIC_EXTENSION =
  /\.(?:css|m?js|map|png|jpe?g|gif|webp|avif|svg|ico|woff2?|[ot]tf|eot|mp4|webm)$/i;
const BACKGROUND_KIND =
  /^(?:ping|report|cspviolationreport|prefetch|preflight|websocket|eventsource)$/;
/** The waiting room and Cloudflare answer these paths themselves. */
const EDGE_PATH = /^\/(?:\.surgegate|cdn-cgi)\//;

function kindOf(entry: Entry): string {
  return (
    entry._resourceType.replaceAll("-", "") || (headerOf(entry.request, "sec-fetch-dest") ?? "")
  );
}

function isStatic(entry: Entry): boolean {
  if (entry.request.method !== "GET") return false;
  return (
    STATIC_KIND.test(kindOf(entry)) ||
    STATIC_TYPE.test(responseType(entry)) ||
    STATIC_EXTENSION.test(entry.url.pathname)
  );
}

/** Requests that the browser makes by itself, and connections that stay open. */
function isBackground(entry: Entry): boolean {
  const { request } = entry;
  const isPrefetch = request.headers.some(({ name }) => /^(?:sec-)?purpose$|-prefetch$/.test(name));
  const isStream = responseType(entry).includes("event-stream");
  return (
    isPrefetch || isStream || request.method === "OPTIONS" || BACKGROUND_KIND.test(kindOf(entry))
  );
}

/** False for a request that was cancelled, sent to the line, or met an error of the server. */
function wasServed({ response: { status } }: Entry): boolean {
  return status >= 200 && status < 500 && status !== 429;
}

function redirectTarget({ response, url }: Entry): string | undefined {
  if (!isRedirect(response.status)) return undefined;
  return recordedUrl(headerOf(response, "location") ?? response.redirectURL, url)?.href;
}

/** Each request that no redirect led to, followed by the requests that its redirects led to. */
function redirectChains(entries: Entry[]): Entry[][] {
  const chains: Entry[][] = [];
  const awaitingUrl = new Map<string, Entry[]>();
  for (const entry of entries) {
    const chain = awaitingUrl.get(entry.url.href) ?? [];
    awaitingUrl.delete(entry.url.href);
    if (chain.push(entry) === 1) chains.push(chain);
    const target = redirectTarget(entry);
    if (target !== undefined) awaitingUrl.set(target, chain);
  }
  return chains;
}

/** The origin that showed the most pages. Frames do not count: a page is the first HTML of its load. */
function mainOrigin(chains: Entry[][]): string | undefined {
  const ends = chains.flatMap((chain) => chain.slice(-1));
  const documents = ends.filter((entry) => responseType(entry).includes("html"));
  const loads = Map.groupBy(documents.length > 0 ? documents : ends, (entry) => entry.pageref);
  const byOrigin = Map.groupBy(loads.values(), ([page]) => page?.url.origin);
  return [...byOrigin].toSorted(([, a], [, b]) => b.length - a.length)[0]?.[0];
}

/** A chain that leaves the site cannot be followed, so each of its requests stands alone. */
function exchangesOf(chain: Entry[], origin: string | undefined): Exchange[] {
  const onSite = chain.filter(({ url }) => url.origin === origin);
  const [first, last] = [onSite[0], onSite.at(-1)];
  if (first === undefined || last === undefined) return [];
  const staysOnSite = chain.length - chain.indexOf(first) === onSite.length;
  if (staysOnSite && !isRedirect(last.response.status)) return [{ first, last }];
  return onSite.map((entry) => ({ first: entry, last: entry }));
}

/** The recorded site is `targetOrigin` if the recording has it, and otherwise its main origin. */
export function selectExchanges(entries: Entry[], targetOrigin: string | undefined): Selection {
  const isPartOfVisit = (entry: Entry): boolean =>
    wasServed(entry) &&
    !isStatic(entry) &&
    !isBackground(entry) &&
    !EDGE_PATH.test(entry.url.pathname);
  const chains = redirectChains(entries.filter(isPartOfVisit));
  const hasTarget = chains.flat().some(({ url }) => url.origin === targetOrigin);
  const origin = hasTarget ? targetOrigin : mainOrigin(chains);
  const others = entries.filter(({ url }) => url.origin !== origin);
  return {
    origin,
    exchanges: chains.flatMap((chain) => exchangesOf(chain, origin)),
    otherHosts: [...new Set(others.map(({ url }) => url.host))],
  };
}
