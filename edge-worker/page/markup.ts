import { visitorPath } from "../../contracts/messages/visitor.ts";
import { NO_SCRIPT_FIELD, SEALED_FORM_FIELD } from "../http/page-names.ts";
import type { LinkRefusal } from "../invites/cookies.ts";
import { directionOf } from "../languages/match.ts";
import { escapeHtml, jsonAttribute, linkTo } from "./html.ts";
import { scriptTexts } from "./script-texts.ts";
import { type Fields, fieldsOf, type PageData, type PageState, type Warning } from "./view.ts";

/** Without JavaScript the page reloads itself, but no faster than a person can read it. */
const MIN_REFRESH_SECONDS = 3;
/** A visitor with no place in line needs only notices, so their page refreshes slowly. */
const IDLE_REFRESH_SECONDS = 30;
/** Inline, since a template may leave our styles out. */
const SCREEN_READER_ONLY =
  "position:absolute;width:1px;height:1px;overflow:hidden;clip-path:inset(50%)";
const FRAME_STYLES =
  "#surgegate .sg-live{display:none}#surgegate iframe{width:100%;height:17rem;border:0}";

const REFUSAL_TEXTS = {
  invalid: "inviteInvalid",
  expired: "inviteExpired",
  early: "inviteEarly",
  foreign: "inviteForeign",
  transferExpired: "transferExpired",
} as const;

/** The inputs of the card, which is the part of the page that shows the visitor's status. */
export interface Card {
  pageState: PageState;
  data: PageData;
  /** The path to go to after the wait. */
  returnTo: string;
  warning?: Warning;
  linkRefused?: LinkRefusal;
  sealedForm?: string;
}

const hiddenUnless = (isShown: unknown): string => (isShown ? "" : " hidden");
const button = (label: string): string => `<button>${escapeHtml(label)}</button>`;
const note = (text: string): string => `<p class="sg-note">${escapeHtml(text)}</p>`;

function field(fields: Fields, name: keyof Fields, tag = "p"): string {
  const text = fields[name];
  return `<${tag} data-field="${name}"${hiddenUnless(text)}>${escapeHtml(text)}</${tag}>`;
}

function hasPlace({ data: { status } }: Card): boolean {
  return status.state === "called" || (status.ticket !== null && status.state !== "lapsed");
}

/** The URL is named, since a refresh of a URL with a #fragment only scrolls. */
function refreshMarkup(card: Card): string {
  const seconds = hasPlace(card) ? card.data.status.retryAfterSeconds : IDLE_REFRESH_SECONDS;
  const content = `${Math.max(MIN_REFRESH_SECONDS, seconds)};url=${linkTo(card.returnTo)}`;
  return `<meta http-equiv="refresh" content="${content}">`;
}

/** A refresh would lose the form that the page answers, so a frame refreshes in its place. */
function needsFrame(card: Card): boolean {
  return card.data.form !== undefined && hasPlace(card) && card.pageState !== "cookies";
}

function frameMarkup({ data: { room, texts } }: Card): string {
  const frame = `<iframe src="${visitorPath(room, "place")}" title="${escapeHtml(texts.position)}">`;
  return `<noscript><style>${FRAME_STYLES}</style>${frame}</iframe></noscript>`;
}

/** What a visitor without JavaScript can do next. */
function controlsWithoutScript(card: Card): string {
  const { pageState, data, sealedForm } = card;
  const send = sealedForm === undefined ? "" : button(data.texts.send);
  if (pageState === "refused") return send;
  if (needsFrame(card)) return note(data.texts.formManual) + send;
  if (hasPlace(card) || ["ended", "cookies", "sent", "uninvited"].includes(pageState)) return "";
  if (data.turnstileSiteKey !== undefined) return note(data.texts.needsScript);
  return pageState === "lapsed" ? "" : button(data.texts.join);
}

/** With a sealed form, every button posts that form, and the Worker joins the line if need be. */
function formOpening({ data, returnTo, sealedForm }: Card): string {
  if (sealedForm === undefined) {
    const action = `${visitorPath(data.room, "tickets")}?return=${encodeURIComponent(returnTo)}`;
    return `<form method="post" action="${escapeHtml(action)}">`;
  }
  return [
    `<form method="post" enctype="text/plain" action="${linkTo(returnTo)}">`,
    `<input type="hidden" name="${SEALED_FORM_FIELD}" value="${escapeHtml(sealedForm)}">`,
    `<noscript><input type="hidden" name="${NO_SCRIPT_FIELD}"></noscript>`,
  ].join("");
}

/** A link back to the form, for a page that will not send the form by itself. */
function backLink({ pageState, data: { form, texts } }: Card): string {
  if (form === undefined || (form.outcome === "kept" && pageState !== "sent")) return "";
  const label = form.backTo === undefined ? texts.toSite : texts.backToForm;
  return `<a class="sg-back" href="${linkTo(form.backTo ?? "/")}">${escapeHtml(label)}</a>`;
}

/** The script puts the QR code in the control. Without a script, a link leads to the image. */
function transferMarkup({ data: { room, texts, form }, returnTo }: Card, fields: Fields): string {
  // A form cannot move to another device, so its page never shows the control.
  if (form !== undefined)
    return `<details hidden>${field(fields, "transfer", "summary")}</details>`;
  const image = `${visitorPath(room, "qr")}?return=${encodeURIComponent(returnTo)}`;
  const link = `<a href="${escapeHtml(image)}" target="_blank">${escapeHtml(fields.transfer)}</a>`;
  return [
    `<details hidden>${field(fields, "transfer", "summary")}<img alt="" width="240" height="240">`,
    `<p>${escapeHtml(texts.transferHelp)}</p><a>${escapeHtml(texts.transferLink)}</a></details>`,
    fields.transfer && `<noscript><p class="sg-note">${link}</p></noscript>`,
  ].join("");
}

function placeMarkup({ data: { status, texts }, linkRefused }: Card, fields: Fields): string {
  const { progress } = status;
  return [
    '<div class="sg-mark" aria-hidden="true"><i></i><i></i><i></i></div>',
    field(fields, "heading", "h1"),
    field(fields, "message"),
    field(fields, "lane"),
    `<div class="sg-figure">${field(fields, "figureLabel")}${field(fields, "figure")}</div>`,
    `<progress aria-label="${escapeHtml(texts.progress)}" value="${progress ?? 0}"`,
    `${hiddenUnless(progress !== null)}></progress>`,
    `<div class="sg-eta">${field(fields, "etaLabel")}${field(fields, "eta")}</div>`,
    '<div aria-live="polite">',
    linkRefused ? `<p class="sg-link">${escapeHtml(texts[REFUSAL_TEXTS[linkRefused]])}</p>` : "",
    ...(["reset", "campaignClosed", "notice"] as const).map((name) => field(fields, name)),
    "</div>",
  ].join("");
}

/** The card names its own language and direction, since an operator's template may not. */
function cardAttributes({ pageState, data: { language } }: Card): string {
  return `id="surgegate" lang="${language}" dir="${directionOf(language)}" data-scene="${pageState}"`;
}

/** The live part of the page, which a template places with `{{line}}`. */
export function lineMarkup(card: Card): string {
  const { pageState, data, warning } = card;
  const { texts } = data;
  const fields = fieldsOf(pageState, data.status, data);
  const refreshes = data.form === undefined && pageState !== "cookies";
  const place = placeMarkup(card, fields);
  // A notice may be long, so the script reads it from its element in place of a second copy.
  const forScript = {
    ...data,
    texts: scriptTexts(pageState, data, fields),
    status: { ...data.status, notice: null },
  };
  return [
    `<div ${cardAttributes(card)} data-page=${jsonAttribute(forScript)}>`,
    needsFrame(card) ? `${frameMarkup(card)}<div class="sg-live">${place}</div>` : place,
    field(fields, "form"),
    formOpening(card),
    '<div class="sg-challenge"></div>',
    `<noscript>${refreshes ? refreshMarkup(card) : ""}${controlsWithoutScript(card)}</noscript>`,
    `<button class="sg-rejoin"${hiddenUnless(pageState === "lapsed")}>${escapeHtml(texts.rejoin)}</button>`,
    pageState === "sent" ? button(texts.sendAgain) : "",
    "</form>",
    backLink(card),
    `<p class="sg-note sg-offline" role="alert"${hiddenUnless(warning)}>`,
    `${warning ? escapeHtml(texts[warning]) : ""}</p>`,
    field(fields, "closingTab"),
    transferMarkup(card, fields),
    `<p class="sg-spoken" role="status" style="${SCREEN_READER_ONLY}"></p>`,
    "</div>",
  ].join("");
}

/** The contents of the frame: the visitor's place, with no promise to take them anywhere. */
export function framedMarkup(card: Card): string {
  const { pageState, data } = card;
  const place = placeMarkup(card, { ...fieldsOf(pageState, data.status, data), message: "" });
  return `<div ${cardAttributes(card)}>${refreshMarkup(card)}${place}</div>`;
}
