// What the page says for a status. The Worker renders it first, and the script keeps it current.
import type { PageTexts } from "../../contracts/config/room-page.ts";
import { MAIN_LANE, OVERFLOW_LANE } from "../../contracts/messages/lanes.ts";
import type { VisitorStatus } from "../../contracts/messages/visitor.ts";
import { DAY, formatCountdown, formatDuration, formatNumber, HOUR, MINUTE } from "./time-format.ts";

/**
 * What the page shows. `cookies` asks the visitor to allow cookies, `refused` holds a form that the
 * backend could not take just now, and `sent` answers a duplicate of a form that was sent.
 * `uninvited` answers someone who has no invite to an invite-only room.
 */
export type PageState =
  VisitorStatus["state"] | "joining" | "early" | "cookies" | "refused" | "sent" | "uninvited";

/** Why the page has no answer from the room, as the name of the text that says so. */
export type Warning = "reconnecting" | "tooManyJoins" | "checkFailed" | "cannotJoin";

/** The form that the visitor submitted when they got this page. */
export interface PageForm {
  outcome: "kept" | "fileOrTooLarge" | "notKept";
  /** The path of the page that the form was on, if that is known and on this site. */
  backTo: string | undefined;
}

/** The data that the Worker embeds in the page for its script. */
export interface PageData {
  room: string;
  language: string;
  /** The script has at first only those that script-texts.ts lists. */
  texts: PageTexts;
  claimWindowSeconds: number;
  turnstileSiteKey?: string;
  form?: PageForm;
  status: VisitorStatus;
}

/** The answer of `GET texts`. */
export interface FetchedTexts {
  texts: PageTexts;
  textsVersion: string;
}

/** Texts by the `data-field` of their element. An empty one is hidden. */
export type Fields = Record<
  | "heading"
  | "message"
  | "figureLabel"
  | "figure"
  | "etaLabel"
  | "eta"
  | "lane"
  | "form"
  | "reset"
  | "notice"
  | "campaignClosed"
  | "transfer"
  | "closingTab",
  string
>;

const WARNINGS: Record<string, Warning> = {
  too_many_joins: "tooManyJoins",
  turnstile_required: "checkFailed",
  turnstile_failed: "checkFailed",
  turnstile_unreachable: "checkFailed",
};

/** What to tell a visitor whose join was refused with this problem code. */
export function warningFor(code: string): Warning {
  return WARNINGS[code] ?? "cannotJoin";
}

/** The unit to which an estimate is rounded. A longer wait is shown less precisely. */
function stepFor(seconds: number): number {
  if (seconds > 2 * DAY) return DAY;
  return seconds > 2 * HOUR ? HOUR / 2 : MINUTE;
}

function formatEta([min, max]: [number, number], { texts, language }: PageData): string {
  if (max <= MINUTE) return texts.etaSoon;
  const from = Math.max(MINUTE, min - (min % stepFor(min)));
  const to = Math.ceil(max / stepFor(max)) * stepFor(max);
  return texts.etaRange
    .replace("{from}", formatDuration(from, language))
    .replace("{to}", formatDuration(to, language));
}

/** A visitor who lost their place through no fault of their own is put back in line unasked. */
export function shouldRejoin({ state, reset, opensInSeconds }: VisitorStatus): boolean {
  return state === "lapsed" && (reset || opensInSeconds !== null);
}

export function pageStateOf(status: VisitorStatus): PageState {
  const { state, ticket, opensInSeconds } = status;
  if (state !== "waiting" && !shouldRejoin(status)) return state;
  if (opensInSeconds !== null) return "early";
  return ticket === null || state === "lapsed" ? "joining" : "waiting";
}

const FORM_OUTCOME_TEXTS = {
  kept: "formKept",
  fileOrTooLarge: "formTooLarge",
  notKept: "formNotKept",
} as const;

/** Says that the form was not sent, why, and what happens next, each on its own line. */
function formText(pageState: PageState, { form, texts }: PageData): string {
  if (form === undefined || pageState === "sent") return "";
  // The script has none of a form's texts at first, and fetches them when it finds this one missing.
  if (!texts.formUnsent) return texts.formUnsent;
  if (["ended", "cookies", "uninvited"].includes(pageState)) return texts.formUnsent;
  const next = texts[FORM_OUTCOME_TEXTS[form.outcome]];
  const why = pageState === "refused" ? [] : [texts.formWhy];
  return [texts.formUnsent, ...why, next].join("\n");
}

/** The main lane is not named, since most visitors know of no other. */
function laneText({ lane }: VisitorStatus, { texts }: PageData): string {
  if (!lane || lane === MAIN_LANE) return "";
  return lane === OVERFLOW_LANE ? texts.overflowLane : texts.lane.replace("{lane}", lane);
}

export function fieldsOf(pageState: PageState, status: VisitorStatus, data: PageData): Fields {
  const { texts, language, form } = data;
  const isWaiting = ["joining", "early", "waiting", "paused"].includes(pageState);
  const isInLine = isWaiting && status.ticket !== null && status.state !== "lapsed";
  // Closing the tab would lose the form that it holds.
  const mayClose = isInLine && form === undefined;
  const claimWindow = formatDuration(data.claimWindowSeconds, language);
  const fields: Fields = {
    heading: texts[`${pageState}Heading`],
    message: texts[`${pageState}Message`],
    figureLabel: "",
    figure: "",
    etaLabel: "",
    eta: "",
    lane: isInLine ? laneText(status, data) : "",
    form: formText(pageState, data),
    reset: isWaiting && status.reset ? texts.reset : "",
    notice: status.notice ?? "",
    campaignClosed: status.campaignClosed ? texts.campaignClosed : "",
    transfer: mayClose ? texts.transfer : "",
    closingTab: mayClose ? texts.closingTab.replace("{claimWindow}", claimWindow) : "",
  };
  // With no form to send and no page to go back to, the page takes the visitor nowhere by itself.
  if (pageState === "called" && form?.outcome === "notKept") fields.message = "";
  if (isWaiting && status.opensInSeconds !== null) {
    fields.figureLabel = texts.countdown;
    fields.figure = formatCountdown(status.opensInSeconds, language);
  } else if (isInLine && status.position) {
    fields.figureLabel = texts.position;
    fields.figure = formatNumber(status.position, language);
  }
  if (pageState === "waiting" && status.etaRangeSeconds !== null) {
    fields.etaLabel = texts.eta;
    fields.eta = formatEta(status.etaRangeSeconds, data);
  }
  return fields;
}
