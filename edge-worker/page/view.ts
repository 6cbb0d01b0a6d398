// What the page says for a status. The Worker renders it first, and the script keeps it current.
import type { PageTexts } from "../../contracts/config/room-page.ts";
import type { VisitorStatus } from "../../contracts/messages/visitor.ts";
import { DAY, formatCountdown, formatDuration, formatNumber, HOUR, MINUTE } from "./time-format.ts";

/** `refused` is a form that the backend could not take just now, and `sent` a copy of a sent one. */
export type Scene = VisitorStatus["state"] | "joining" | "early" | "cookies" | "refused" | "sent";

/** Why the page has no answer from the room, as the name of the text that says so. */
export type Trouble = "reconnecting" | "tooManyJoins" | "checkFailed" | "cannotJoin";

/** The form that the visitor submitted when they got this page. */
export interface PageForm {
  outcome: "kept" | "fileOrTooLarge" | "notKept";
  /** The path of the page that the form was on, if that is known and on this site. */
  backTo: string | undefined;
}

/** All that the script is told. */
export interface PageData {
  room: string;
  language: string;
  texts: PageTexts;
  claimWindowSeconds: number;
  turnstileSiteKey?: string;
  form?: PageForm;
  status: VisitorStatus;
}

/** Texts by the `data-field` of their element. An empty one is hidden. */
export type Fields = Record<
  | "heading"
  | "message"
  | "figureLabel"
  | "figure"
  | "etaLabel"
  | "eta"
  | "form"
  | "reset"
  | "notice"
  | "campaignClosed"
  | "closingTab",
  string
>;

const TROUBLES: Record<string, Trouble> = {
  too_many_joins: "tooManyJoins",
  turnstile_required: "checkFailed",
  turnstile_failed: "checkFailed",
  turnstile_unreachable: "checkFailed",
};

/** What to tell a visitor whose join was refused with this problem code. */
export function troubleOf(code: string): Trouble {
  return TROUBLES[code] ?? "cannotJoin";
}

/** The longer a wait, the less of it is worth telling. */
function stepFor(seconds: number): number {
  if (seconds > 2 * DAY) return DAY;
  return seconds > 2 * HOUR ? HOUR / 2 : MINUTE;
}

function formatEta([least, most]: [number, number], { texts, language }: PageData): string {
  if (most <= MINUTE) return texts.etaSoon;
  const from = Math.max(MINUTE, least - (least % stepFor(least)));
  const to = Math.ceil(most / stepFor(most)) * stepFor(most);
  return texts.etaRange
    .replace("{from}", formatDuration(from, language))
    .replace("{to}", formatDuration(to, language));
}

/** A visitor who lost their place through no fault of their own is put back in line unasked. */
export function shouldRejoin({ state, reset, opensInSeconds }: VisitorStatus): boolean {
  return state === "lapsed" && (reset || opensInSeconds !== null);
}

export function sceneOf(status: VisitorStatus): Scene {
  const { state, ticket, opensInSeconds } = status;
  if (state !== "waiting" && !shouldRejoin(status)) return state;
  if (opensInSeconds !== null) return "early";
  return ticket === null || state === "lapsed" ? "joining" : "waiting";
}

/** That the form was not sent, why, and what happens next: a line for each. */
function formText(scene: Scene, { form, texts }: PageData): string {
  if (form === undefined || scene === "sent") return "";
  if (scene === "ended" || scene === "cookies") return texts.formUnsent;
  const next = {
    kept: texts.formKept,
    fileOrTooLarge: texts.formTooLarge,
    notKept: texts.formNotKept,
  }[form.outcome];
  const why = scene === "refused" ? [] : [texts.formWhy];
  return [texts.formUnsent, ...why, next].join("\n");
}

export function fieldsOf(scene: Scene, status: VisitorStatus, data: PageData): Fields {
  const { texts, language, form } = data;
  const isWaiting = ["joining", "early", "waiting", "paused"].includes(scene);
  const isInLine = isWaiting && status.ticket !== null && status.state !== "lapsed";
  // Closing the tab would lose the form that it holds.
  const mayClose = isInLine && form === undefined;
  const claimWindow = formatDuration(data.claimWindowSeconds, language);
  const fields: Fields = {
    heading: texts[`${scene}Heading`],
    message: texts[`${scene}Message`],
    figureLabel: "",
    figure: "",
    etaLabel: "",
    eta: "",
    form: formText(scene, data),
    reset: isWaiting && status.reset ? texts.reset : "",
    notice: status.notice ?? "",
    campaignClosed: status.campaignClosed ? texts.campaignClosed : "",
    closingTab: mayClose ? texts.closingTab.replace("{claimWindow}", claimWindow) : "",
  };
  // With no form to send and no page to go back to, the page takes the visitor nowhere by itself.
  if (scene === "called" && form?.outcome === "notKept") fields.message = "";
  if (isWaiting && status.opensInSeconds !== null) {
    fields.figureLabel = texts.countdown;
    fields.figure = formatCountdown(status.opensInSeconds, language);
  } else if (isInLine && status.position) {
    fields.figureLabel = texts.position;
    fields.figure = formatNumber(status.position, language);
  }
  if (scene === "waiting" && status.etaRangeSeconds !== null) {
    fields.etaLabel = texts.eta;
    fields.eta = formatEta(status.etaRangeSeconds, data);
  }
  return fields;
}
