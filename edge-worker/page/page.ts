import type { VisitorStatus } from "../../contracts/messages/visitor.ts";
import { pageScript, pageStyles } from "../built-in.ts";
import type { RequestContext } from "../context.ts";
import { setCookie } from "../http/cookies.ts";
import { PROBE_COOKIE, TURNSTILE_ORIGIN } from "../http/page-names.ts";
import { targetOf } from "../http/request.ts";
import { directionOf } from "../languages/match.ts";
import { colorStyles } from "./colors.ts";
import { escapeHtml } from "./html.ts";
import { logoMarkup } from "./logo.ts";
import { type Card, framedMarkup, lineMarkup } from "./markup.ts";
import { DEFAULT_TEMPLATE, fillTemplate, FRAME_TEMPLATE } from "./template.ts";
import { languageOf, textsIn } from "./texts.ts";
import { type PageData, type PageForm, type PageState, pageStateOf } from "./view.ts";

/** By default the page state follows from the status, and the page returns to the request's URL. */
export interface PageOptions extends Partial<Omit<Card, "data">> {
  form?: PageForm;
}

const HTTP_STATUSES: Partial<Record<PageState, number>> = { sent: 409, uninvited: 403 };

function securityPolicy(nonce: string, hasTurnstile: boolean): string {
  const turnstile = hasTurnstile ? ` ${TURNSTILE_ORIGIN}` : "";
  return (
    `default-src 'self'${turnstile}; script-src 'nonce-${nonce}'${turnstile}; ` +
    "style-src 'unsafe-inline'; img-src 'self' data:; base-uri 'none'; form-action 'self'"
  );
}

function cardOf(context: RequestContext, status: VisitorStatus, options: PageOptions): Card {
  const { request, room } = context;
  const { page } = room;
  const language = languageOf(request, page);
  const {
    pageState = pageStateOf(status),
    returnTo = targetOf(request).path,
    form,
    ...more
  } = options;
  const data: PageData = {
    room: room.name,
    language,
    texts: textsIn(language, page),
    claimWindowSeconds: Math.floor(room.claimWindowMs / 1000),
    turnstileSiteKey: room.turnstile?.siteKey,
    form,
    // The script needs only to know that there is a ticket: its cookie goes with every call.
    status: { ...status, ticket: status.ticket && "held" },
  };
  return { ...more, pageState, returnTo, data };
}

function fillPage(context: RequestContext, template: string, { data }: Card, line: string): string {
  return fillTemplate(template, {
    language: data.language,
    direction: directionOf(data.language),
    title: escapeHtml(data.texts.title),
    styles: `<style>${pageStyles}${colorStyles(context.room.page.colors)}</style>`,
    logo: logoMarkup(context),
    line,
  });
}

/** The visitor's place alone, for the frame in a page that holds a form and has no script. */
export function placeFrame(context: RequestContext, status: VisitorStatus): Response {
  const card = cardOf(context, status, {});
  const headers = { "content-type": "text/html; charset=utf-8", "cache-control": "no-store" };
  return new Response(fillPage(context, FRAME_TEMPLATE, card, framedMarkup(card)), { headers });
}

/** The waiting page, served at the URL that was asked for. It reads right without its script. */
export function waitingPage(
  context: RequestContext,
  status: VisitorStatus,
  options: PageOptions = {},
): Response {
  const { room } = context;
  const { page } = room;
  const card = cardOf(context, status, options);
  const { language } = card.data;
  const nonce = crypto.randomUUID();
  const hasScript = card.pageState !== "cookies" && card.pageState !== "sent";
  const script = hasScript ? `<script nonce="${nonce}">${pageScript}</script>` : "";
  const template = page.templateHtml ?? DEFAULT_TEMPLATE;
  const html = fillPage(context, template, card, lineMarkup(card) + script);

  const headers = new Headers({
    "content-type": "text/html; charset=utf-8",
    "content-language": language,
    "cache-control": "no-store",
    "retry-after": String(status.retryAfterSeconds),
    "x-content-type-options": "nosniff",
  });
  setCookie(context.request, headers, { name: PROBE_COOKIE, value: "1", isForScripts: true });
  // An operator's own template decides for itself what it loads.
  if (page.templateHtml === undefined) {
    headers.set("content-security-policy", securityPolicy(nonce, room.turnstile !== undefined));
  }
  return new Response(html, { status: HTTP_STATUSES[card.pageState] ?? 429, headers });
}
