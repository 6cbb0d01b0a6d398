import { visitorPath, type VisitorStatus } from "../../contracts/messages/visitor.ts";
import { pageScript, pageStyles } from "../built-in.ts";
import type { Visit } from "../site.ts";
import { colorStyles } from "./colors.ts";
import { chooseLanguage } from "./language.ts";
import { escapeHtml, lineMarkup } from "./markup.ts";
import { PROBE_COOKIE, TURNSTILE_ORIGIN } from "./names.ts";
import { DEFAULT_TEMPLATE, fillTemplate } from "./template.ts";
import { languagesOf, textsIn } from "./texts.ts";
import { type PageData, sceneOf } from "./view.ts";

interface PageOptions {
  /** The path that the visitor asked for. */
  returnTo: string;
  noCookies?: boolean;
}

function securityPolicy(nonce: string, hasTurnstile: boolean): string {
  const turnstile = hasTurnstile ? ` ${TURNSTILE_ORIGIN}` : "";
  return (
    `default-src 'self'${turnstile}; script-src 'nonce-${nonce}'${turnstile}; ` +
    "style-src 'unsafe-inline'; img-src 'self' data:; base-uri 'none'; form-action 'self'"
  );
}

/** The waiting page, served at the URL that was asked for. It reads right without its script. */
export function waitingPage(visit: Visit, status: VisitorStatus, options: PageOptions): Response {
  const { request, room } = visit;
  const { page } = room;
  const accepted = chooseLanguage(request.headers.get("accept-language"), languagesOf(page));
  const language = accepted ?? page.language;
  const data: PageData = {
    room: room.name,
    language,
    texts: textsIn(language, page),
    claimWindowSeconds: Math.floor(room.claimWindowMs / 1000),
    turnstileSiteKey: room.turnstile?.siteKey,
    // The script needs only to know that there is a ticket: its cookie goes with every call.
    status: { ...status, ticket: status.ticket && "held" },
  };
  const nonce = crypto.randomUUID();
  const scene = options.noCookies ? "cookies" : sceneOf(status);
  const script = options.noCookies ? "" : `<script nonce="${nonce}">${pageScript}</script>`;
  const html = fillTemplate(page.templateHtml ?? DEFAULT_TEMPLATE, {
    language,
    title: escapeHtml(data.texts.title),
    styles: `<style>${pageStyles}${colorStyles(page.colors)}</style>`,
    logo: page.logo ? `<img src="${visitorPath(room.name, "logo")}" alt="">` : "",
    line: lineMarkup(scene, data, options.returnTo) + script,
  });

  const headers = new Headers({
    "content-type": "text/html; charset=utf-8",
    "content-language": language,
    "cache-control": "no-store",
    "retry-after": String(status.retryAfterSeconds),
    "set-cookie": `${PROBE_COOKIE}=1; Path=/; SameSite=Lax`,
    "x-content-type-options": "nosniff",
  });
  // An operator's own template decides for itself what it loads.
  if (page.templateHtml === undefined) {
    headers.set("content-security-policy", securityPolicy(nonce, room.turnstile !== undefined));
  }
  return new Response(html, { status: 429, headers });
}
