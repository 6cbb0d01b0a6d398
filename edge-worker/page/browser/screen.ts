import type { VisitorStatus } from "../../../contracts/messages/visitor.ts";
import {
  type Fields,
  fieldsOf,
  type PageData,
  type PageState,
  pageStateOf,
  type Warning,
} from "../view.ts";

/** A screen reader is told the position this often at most, and a new page state at once. */
const ANNOUNCE_EVERY_MS = 60_000;

export function find<Found extends HTMLElement>(selector: string): Found {
  return document.querySelector(`#surgegate ${selector}`) as Found;
}

const root = find("");
export const data = JSON.parse(root.dataset.page ?? "") as PageData;
data.status.notice = find("[data-field=notice]").textContent || null;

/** The state that the Worker rendered. Templates know it as the attribute `data-scene`. */
export const initialPageState = root.dataset.scene as PageState;

let announcedAtMs = Date.now();
let countdown: number | undefined;

function announce({ heading, figureLabel, figure, etaLabel, eta }: Fields): void {
  announcedAtMs = Date.now();
  const sentences = [heading, `${figureLabel} ${figure}`, `${etaLabel} ${eta}`];
  find(".sg-spoken").textContent = sentences.filter((it) => it.trim() !== "").join(". ");
}

export function show(status: VisitorStatus, pageState: PageState = pageStateOf(status)): void {
  const fields = fieldsOf(pageState, status, data);
  for (const [name, text] of Object.entries(fields)) {
    const element = find(`[data-field=${name}]`);
    if (element.textContent !== text) element.textContent = text;
    element.hidden = text === "";
  }
  const bar = find<HTMLProgressElement>("progress");
  bar.hidden = status.progress === null;
  bar.value = status.progress ?? 0;
  find("details").hidden = fields.transfer === "";
  find(".sg-rejoin").hidden = pageState !== "lapsed";
  const isNewState = pageState !== root.dataset.scene;
  if (isNewState || Date.now() - announcedAtMs > ANNOUNCE_EVERY_MS) announce(fields);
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
  const element = find(".sg-offline");
  const text = warning === undefined ? "" : data.texts[warning];
  if (element.textContent !== text) element.textContent = text;
  element.hidden = text === "";
}

/** Calls back in place of posting the page's form, when "Join again" is pressed. */
export function onRejoin(pressed: () => void): void {
  find("form").onsubmit = (event) => {
    event.preventDefault();
    pressed();
  };
}
