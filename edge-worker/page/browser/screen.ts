import { visitorPath, type VisitorStatus } from "../../../contracts/messages/visitor.ts";
import {
  type FetchedTexts,
  type Fields,
  fieldsOf,
  type PageData,
  type PageState,
  pageStateOf,
  type Warning,
} from "../view.ts";
import { sleep } from "./sleep.ts";

/** A screen reader is told the position this often at most, and a new heading at once. */
const ANNOUNCE_EVERY_MS = 60_000;

const TEXTS_RETRY_SECONDS = 5;

export function find<Found extends HTMLElement>(selector: string): Found {
  return document.querySelector(`#surgegate ${selector}`) as Found;
}

const root = find("");
export const data = JSON.parse(root.dataset.page ?? "") as PageData;
data.status.notice = find("[data-field=notice]").textContent || null;
data.texts.closingTab ??= find("[data-field=closingTab]").textContent;

/** The state that the Worker rendered. Templates know it as the attribute `data-scene`. */
export const initialPageState = root.dataset.scene as PageState;

let announcedAtMs = Date.now();
let countdown: number | undefined;
let shownWarning: Warning | undefined;
let announcedHeading = find("h1").textContent;
let { textsVersion } = data.status;
let isFetchingTexts = false;

function announce({ heading, figureLabel, figure, etaLabel, eta }: Fields): void {
  announcedAtMs = Date.now();
  announcedHeading = heading;
  const sentences = [heading, `${figureLabel} ${figure}`, `${etaLabel} ${eta}`];
  find(".sg-spoken").textContent = sentences.filter((it) => it.trim() !== "").join(". ");
}

/** Fetches every text, and shows the page again. If that fails, a later status tries again. */
async function fetchTexts(): Promise<void> {
  if (isFetchingTexts) return;
  isFetchingTexts = true;
  const fetched = await fetch(visitorPath(data.room, "texts"))
    .then((response) => response.json() as Promise<Partial<FetchedTexts>>)
    .catch(() => undefined);
  if (fetched?.texts !== undefined) {
    data.texts = fetched.texts;
    textsVersion = fetched.textsVersion;
    show(data.status, root.dataset.scene as PageState);
    showWarning(shownWarning);
  }
  await sleep(TEXTS_RETRY_SECONDS);
  isFetchingTexts = false;
}

/** The page embeds only some texts. An element whose text is missing waits until it is fetched. */
function setText(element: HTMLElement, text: string | undefined): void {
  if (text === undefined) return void fetchTexts();
  if (element.textContent !== text) element.textContent = text;
  element.hidden = text === "";
}

export function show(status: VisitorStatus, pageState: PageState = pageStateOf(status)): void {
  if (status.textsVersion !== textsVersion) void fetchTexts();
  data.status = status;
  const fields = fieldsOf(pageState, status, data);
  for (const [name, text] of Object.entries(fields)) setText(find(`[data-field=${name}]`), text);
  const bar = find<HTMLProgressElement>("progress");
  bar.hidden = status.progress === null;
  bar.value = status.progress ?? 0;
  find("details").hidden = fields.transfer === "";
  find(".sg-rejoin").hidden = pageState !== "lapsed";
  const isDue =
    fields.heading !== announcedHeading || Date.now() - announcedAtMs > ANNOUNCE_EVERY_MS;
  if (isDue && fields.heading) announce(fields);
  root.dataset.scene = pageState;

  clearTimeout(countdown);
  const { opensInSeconds } = status;
  if (!opensInSeconds) return;
  // A hidden tab's timers run late, so the time that has passed is read from the clock.
  const shownAtMs = Date.now();
  countdown = setTimeout(() => {
    const passed = Math.round((Date.now() - shownAtMs) / 1000);
    show({ ...status, opensInSeconds: Math.max(0, opensInSeconds - passed) }, pageState);
  }, 1000);
}

export function showWarning(warning: Warning | undefined): void {
  shownWarning = warning;
  setText(find(".sg-offline"), warning === undefined ? "" : data.texts[warning]);
}

/** Calls back in place of posting the page's form, when "Join again" is pressed. */
export function onRejoin(pressed: () => void): void {
  find("form").onsubmit = (event) => {
    event.preventDefault();
    pressed();
  };
}
