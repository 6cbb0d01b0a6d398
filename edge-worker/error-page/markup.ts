// The page that a person sees in place of an error. It loads nothing, so it shows whatever else is
// down. The Worker fills it for each request, and `surgegate render` puts copies into Envoy's config.
import type { ErrorTexts } from "../../contracts/config/error-page.ts";
import { escapeHtml } from "../page/html.ts";

export interface Failure {
  cause: "busy" | "passRefused" | "unavailable" | "invalid";
  /** Whether the backend may have acted on the request. */
  mayHaveArrived: boolean;
}

export interface ErrorPage extends Failure {
  language: string;
  texts: ErrorTexts;
  /** If true, the page does not retry, since that would send the form again. */
  isForm: boolean;
  retryAfterSeconds?: number;
  /** The page's own URL. Without it, a refresh does nothing at a URL that has a #fragment. */
  url?: string;
}

const FIRST_RETRY_SECONDS = 2;
const LONGEST_RETRY_SECONDS = 30;
/** Without a script or storage the page cannot count its tries, so it keeps to one slow pace. */
const STEADY_RETRY_SECONDS = 10;

const STYLES = `
  :root{color-scheme:light dark;font:1rem/1.55 system-ui,"Hiragino Sans","Noto Sans CJK JP",sans-serif}
  body{display:grid;place-items:center;min-height:90svh;margin:0 1rem;background:light-dark(#f3f5fa,#0c0f19)}
  main{max-width:23rem;padding:2.5rem min(7vw,2.5rem);border-radius:1.5rem;background:light-dark(#fff,#171c2b);text-align:center;word-break:auto-phrase;overflow-wrap:anywhere}
  h1{margin:0;font-size:1.5rem;line-height:1.3;text-wrap:balance}
  button{width:100%;margin:.5rem 0 1rem;padding:.8rem;border:0;border-radius:.75rem;background:#3557e0;color:#fff;font:inherit;font-weight:600;cursor:pointer}`;

/** Each try waits longer than the last, and by a random extra, so that a crowd does not return at once. */
function retryScript(minSeconds: number): string {
  return `
    let seconds = ${STEADY_RETRY_SECONDS};
    try {
      const last = JSON.parse(sessionStorage.surgegateRetry ?? "{}");
      const isRepeat = Date.now() - last.atMs < ${4 * LONGEST_RETRY_SECONDS * 1000};
      const next = isRepeat ? Math.min(last.seconds * 1.5, ${LONGEST_RETRY_SECONDS}) : ${FIRST_RETRY_SECONDS};
      sessionStorage.surgegateRetry = JSON.stringify({ seconds: next, atMs: Date.now() });
      seconds = next;
    } catch {}
    setTimeout(() => location.reload(), Math.max(seconds, ${minSeconds}) * (1000 + 500 * Math.random()));`;
}

function retry({ retryAfterSeconds = 0, url }: ErrorPage): string {
  const seconds = Math.max(STEADY_RETRY_SECONDS, retryAfterSeconds);
  const refresh = url === undefined ? `${seconds}` : `${seconds}; url=${escapeHtml(url)}`;
  return `<script>${retryScript(retryAfterSeconds)}</script>
    <noscript><meta http-equiv="refresh" content="${refresh}"></noscript>`;
}

/**
 * No button sends the form again. A script's reload would come from this site, so a form that
 * another site posted would pass the app's CSRF checks. The browser's own reload does not.
 */
function backButton({ texts }: ErrorPage): string {
  return `<button onclick="history.back()">${escapeHtml(texts.back)}</button>
    <noscript><style>button{display:none}</style></noscript>`;
}

function advice(page: ErrorPage): { message: string; action: string } {
  const { texts } = page;
  if (page.cause === "invalid") return { message: texts.checkAddress, action: "" };
  if (!page.isForm) return { message: texts.retrying, action: retry(page) };
  const message = page.mayHaveArrived ? texts.formMaybeSent : texts.formNotSent;
  return { message, action: backButton(page) };
}

export function errorPageHtml(page: ErrorPage): string {
  const heading = escapeHtml(page.texts[`${page.cause}Heading`]);
  const { message, action } = advice(page);
  const html = `<!doctype html><html lang="${page.language}"><meta charset="utf-8">
    <meta name="viewport" content="width=device-width,initial-scale=1">
    <meta name="robots" content="noindex"><link rel="icon" href="data:,">
    <title>${heading}</title><style>${STYLES}</style>
    <main><h1>${heading}</h1><p>${escapeHtml(message)}</p>${action}
    <a href="/">${escapeHtml(page.texts.home)}</a></main></html>`;
  return html.replace(/\n */g, "");
}
