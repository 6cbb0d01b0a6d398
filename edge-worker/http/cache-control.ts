/** Shared caches follow these headers in place of `Cache-Control`. */
const SHARED_CACHE_HEADERS = [
  "cdn-cache-control",
  "cloudflare-cdn-cache-control",
  "surrogate-control",
];

const DIRECTIVE = /(?:[^,"]|"[^"]*")+/g;
/** `private="field"` lets a shared cache keep all but that field, so it is removed too. */
const SHARING_DIRECTIVE = /^(?:public|private|s-maxage)\b/i;

/** Keeps a gated answer out of shared caches, which would serve it to people with no pass. */
export function makePrivate(headers: Headers): void {
  for (const name of SHARED_CACHE_HEADERS) headers.delete(name);
  let kept = "private";
  for (const padded of headers.get("cache-control")?.match(DIRECTIVE) ?? []) {
    const directive = padded.trim();
    if (directive !== "" && !SHARING_DIRECTIVE.test(directive)) kept += `, ${directive}`;
  }
  headers.set("cache-control", kept);
}
