import type { VisitorStatus } from "../../../contracts/messages/visitor.ts";
import {
  type Fields,
  fieldsOf,
  type PageData,
  type Scene,
  sceneOf,
  type Trouble,
} from "../view.ts";

/** A screen reader hears the position this often at most, and a new scene at once. */
const SPEAK_EVERY_MS = 60_000;

export function find<Found extends HTMLElement>(selector: string): Found {
  return document.querySelector(`#surgegate ${selector}`) as Found;
}

const root = find("");
export const data = JSON.parse(root.dataset.page ?? "") as PageData;
data.status.notice = find("[data-field=notice]").textContent || null;

/** The scene that the Worker rendered. */
export const firstScene = root.dataset.scene as Scene;

let spokenAtMs = Date.now();
let countdown: number | undefined;

function speak({ heading, figureLabel, figure, etaLabel, eta }: Fields): void {
  spokenAtMs = Date.now();
  const sentences = [heading, `${figureLabel} ${figure}`, `${etaLabel} ${eta}`];
  find(".sg-spoken").textContent = sentences.filter((it) => it.trim() !== "").join(". ");
}

export function show(status: VisitorStatus, scene: Scene = sceneOf(status)): void {
  const fields = fieldsOf(scene, status, data);
  for (const [name, text] of Object.entries(fields)) {
    const element = find(`[data-field=${name}]`);
    if (element.textContent !== text) element.textContent = text;
    element.hidden = text === "";
  }
  const bar = find<HTMLProgressElement>("progress");
  bar.hidden = status.progress === null;
  bar.value = status.progress ?? 0;
  find(".sg-rejoin").hidden = scene !== "lapsed";
  if (scene !== root.dataset.scene || Date.now() - spokenAtMs > SPEAK_EVERY_MS) speak(fields);
  root.dataset.scene = scene;

  clearTimeout(countdown);
  const { opensInSeconds } = status;
  if (!opensInSeconds) return;
  // A hidden tab's timers run late, so the time that has passed is read from the clock.
  const shownAtMs = Date.now();
  countdown = setTimeout(() => {
    const passed = Math.round((Date.now() - shownAtMs) / 1000);
    show({ ...status, opensInSeconds: Math.max(0, opensInSeconds - passed) }, scene);
  }, 1000);
}

export function showTrouble(trouble: Trouble | undefined): void {
  const element = find(".sg-offline");
  const text = trouble === undefined ? "" : data.texts[trouble];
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
