import { visitorPath } from "../../contracts/messages/visitor.ts";
import { type Fields, fieldsOf, type PageData, type Scene } from "./view.ts";

/** Without JavaScript the page reloads itself, but no faster than a person can read it. */
const LEAST_REFRESH_SECONDS = 3;
/** Inline, since a template may leave our styles out. */
const ONLY_SPOKEN = "position:absolute;width:1px;height:1px;overflow:hidden;clip-path:inset(50%)";

export function escapeHtml(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

function withoutScript(scene: Scene, { status, texts, turnstileSiteKey }: PageData): string {
  if (scene === "ended" || scene === "cookies") return "";
  if (status.ticket !== null && scene !== "lapsed") {
    const seconds = Math.max(LEAST_REFRESH_SECONDS, status.retryAfterSeconds);
    return `<meta http-equiv="refresh" content="${seconds}">`;
  }
  if (turnstileSiteKey !== undefined)
    return `<p class="sg-note">${escapeHtml(texts.needsScript)}</p>`;
  return scene === "lapsed" ? "" : `<button>${escapeHtml(texts.join)}</button>`;
}

/** The live part of the page, which a template places with `{{line}}`. */
export function lineMarkup(scene: Scene, data: PageData, returnTo: string): string {
  const { status, texts, room } = data;
  const fields = fieldsOf(scene, status, data);
  const field = (tag: string, name: keyof Fields): string =>
    `<${tag} data-field="${name}"${fields[name] ? "" : " hidden"}>${escapeHtml(fields[name])}</${tag}>`;
  const action = `${visitorPath(room, "tickets")}?return=${encodeURIComponent(returnTo)}`;
  const { progress } = status;
  return [
    `<div id="surgegate" data-scene="${scene}" data-page="${escapeHtml(JSON.stringify(data))}">`,
    '<div class="sg-mark" aria-hidden="true"><i></i><i></i><i></i></div>',
    field("h1", "heading"),
    field("p", "message"),
    `<div class="sg-figure">${field("p", "figureLabel")}${field("p", "figure")}</div>`,
    `<progress aria-label="${escapeHtml(texts.progress)}" value="${progress ?? 0}"`,
    `${progress === null ? " hidden" : ""}></progress>`,
    `<div class="sg-eta">${field("p", "etaLabel")}${field("p", "eta")}</div>`,
    `<div aria-live="polite">${field("p", "campaignClosed")}${field("p", "notice")}</div>`,
    `<form method="post" action="${escapeHtml(action)}"><div class="sg-challenge"></div>`,
    `<noscript>${withoutScript(scene, data)}</noscript>`,
    `<button class="sg-rejoin"${scene === "lapsed" ? "" : " hidden"}>${escapeHtml(texts.rejoin)}</button>`,
    "</form>",
    `<p class="sg-note sg-offline" hidden>${escapeHtml(texts.reconnecting)}</p>`,
    field("p", "closingTab"),
    `<p class="sg-spoken" role="status" style="${ONLY_SPOKEN}"></p>`,
    "</div>",
  ].join("");
}
