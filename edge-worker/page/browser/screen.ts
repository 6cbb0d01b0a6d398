import type { VisitorStatus } from "../../../contracts/messages/visitor.ts";
import { type Fields, fieldsOf, type PageData, type Scene, sceneOf } from "../view.ts";

/** A screen reader hears the position this often at most, and a new scene at once. */
const SPEAK_EVERY_MS = 60_000;

export function find<Found extends HTMLElement>(selector: string): Found {
  return document.querySelector(`#surgegate ${selector}`) as Found;
}

const root = find("");
export const data = JSON.parse(root.dataset.page ?? "") as PageData;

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
  if (scene === "early" && opensInSeconds) {
    countdown = setTimeout(() => show({ ...status, opensInSeconds: opensInSeconds - 1 }), 1000);
  }
}

export function showOffline(isOffline: boolean): void {
  find(".sg-offline").hidden = !isOffline;
}

export function rejoinClicked(): Promise<void> {
  return new Promise((resolve) => {
    find("form").onsubmit = (event) => {
      event.preventDefault();
      resolve();
    };
  });
}
