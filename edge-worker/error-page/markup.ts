// The page that a person sees in place of an error. It loads nothing, so it shows whatever else is
// down. The Worker fills it for each request, and `surgegate render` puts copies into Envoy's config.
import type { ErrorTexts } from "../../contracts/config/error-page.ts";
import { directionOf, parseTag } from "../languages/match.ts";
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
  /** Texts in other languages, by tag. The page's script shows the ones that the browser prefers. */
  translations?: [language: string, texts: ErrorTexts][];
}

const FIRST_RETRY_SECONDS = 2;
const LONGEST_RETRY_SECONDS = 30;
/** Without a script or storage the page cannot count its tries, so it keeps to one slow pace. */
const STEADY_RETRY_SECONDS = 10;

const STYLES = `
  :root{color-scheme:light dark;font:1rem/1.55 system-ui,sans-serif}
  body{display:grid;place-items:center;min-height:90svh;margin:0 1rem;background:light-dark(#f3f5fa,#0c0f19)}
  main{max-width:23rem;padding:2.5rem min(7vw,2.5rem);border-radius:1.5rem;background:light-dark(#fff,#171c2b);text-align:center;word-break:auto-phrase;overflow-wrap:anywhere}
  :lang(ko){word-break:keep-all}
  h1{margin:0;font-size:1.5rem;line-height:1.35;text-wrap:balance}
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

/** The texts of the page's heading, paragraph, button and link. */
function shownTexts(
  page: ErrorPage,
  texts: ErrorTexts,
): Record<"h1" | "p" | "button" | "a", string> {
  const formAdvice = page.mayHaveArrived ? texts.formMaybeSent : texts.formNotSent;
  const advice = page.isForm ? formAdvice : texts.retrying;
  return {
    h1: texts[`${page.cause}Heading`],
    p: page.cause === "invalid" ? texts.checkAddress : advice,
    button: texts.back,
    a: texts.home,
  };
}

function action(page: ErrorPage): string {
  if (page.cause === "invalid") return "";
  return page.isForm ? backButton(page) : retry(page);
}

/** Finds a translation by language and script, and stops at the page's own language. */
function translateScript(page: ErrorPage): string {
  if (page.translations === undefined) return "";
  const entries = page.translations.map(([language, texts]) => [
    parseTag(language)?.written,
    [language, directionOf(language), ...Object.values(shownTexts(page, texts))],
  ]);
  // Where two tags share a language and script, the first must win.
  const byScript = {
    ...Object.fromEntries(entries.toReversed()),
    [`${parseTag(page.language)?.written}`]: 0,
  };
  return `<script>
    const translations = ${JSON.stringify(byScript).replaceAll("<", "\\u003c")};
    const found = navigator.languages.map((tag) => new Intl.Locale(tag).maximize())
      .map(({ language, script }) => translations[language + "-" + script]).find((it) => it !== undefined);
    if (found) {
      const [lang, dir, ...texts] = found;
      Object.assign(document.documentElement, { lang, dir });
      document.title = texts[0];
      ["h1", "p", "button", "a"].forEach((name, index) => document.querySelector(name)?.replaceChildren(texts[index]));
    }</script>`;
}

export function errorPageHtml(page: ErrorPage): string {
  const { language } = page;
  const dir = directionOf(language) === "rtl" ? ' dir="rtl"' : "";
  const { h1, p, a } = shownTexts(page, page.texts);
  const html = `<!doctype html><html lang="${language}"${dir}><meta charset="utf-8">
    <meta name="viewport" content="width=device-width,initial-scale=1">
    <meta name="robots" content="noindex"><link rel="icon" href="data:,">
    <title>${escapeHtml(h1)}</title><style>${STYLES}</style>
    <main><h1>${escapeHtml(h1)}</h1><p>${escapeHtml(p)}</p>${action(page)}
    <a href="/">${escapeHtml(a)}</a></main>${translateScript(page)}</html>`;
  return html.replace(/\n */g, "");
}
