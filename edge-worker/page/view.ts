// What the page says for a status. The Worker renders it first, and the script keeps it current.
import type { PageTexts } from "../../contracts/config/room-page.ts";
import type { VisitorStatus } from "../../contracts/messages/visitor.ts";

export type Scene = VisitorStatus["state"] | "joining" | "early" | "cookies";

/** All that the script is told. */
export interface PageData {
  room: string;
  language: string;
  texts: PageTexts;
  claimWindowSeconds: number;
  turnstileSiteKey?: string;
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
  | "notice"
  | "campaignClosed"
  | "closingTab",
  string
>;

const MINUTE = 60;
const HOUR = 3600;

const formats = new Map<string, Intl.NumberFormat>();

/** Making a format takes far longer than using one. */
function formatNumber(value: number, language: string, unit?: string): string {
  const key = `${language} ${unit}`;
  const options =
    unit === undefined ? {} : ({ style: "unit", unit, unitDisplay: "short" } as const);
  const format = formats.get(key) ?? new Intl.NumberFormat(language, options);
  formats.set(key, format);
  const text = format.format(value);
  return language.startsWith("ja") ? text.replace(" ", "") : text;
}

function formatSpan(seconds: number, language: string): string {
  if (seconds >= 2 * HOUR) {
    return formatNumber(Math.floor((2 * seconds) / HOUR) / 2, language, "hour");
  }
  if (seconds < MINUTE) return formatNumber(seconds, language, "second");
  return formatNumber(Math.floor(seconds / MINUTE), language, "minute");
}

function formatEta([least, most]: [number, number], { texts, language }: PageData): string {
  if (most <= MINUTE) return texts.etaSoon;
  const step = most > 2 * HOUR ? HOUR / 2 : MINUTE;
  return texts.etaRange
    .replace("{from}", formatSpan(Math.max(MINUTE, least), language))
    .replace("{to}", formatSpan(Math.ceil(most / step) * step, language));
}

function formatCountdown(seconds: number): string {
  const twoDigits = (value: number): string => String(Math.floor(value) % 60).padStart(2, "0");
  const hours = seconds >= HOUR ? `${Math.floor(seconds / HOUR)}:` : "";
  return `${hours}${twoDigits(seconds / MINUTE)}:${twoDigits(seconds)}`;
}

export function sceneOf({ state, ticket, opensInSeconds }: VisitorStatus): Scene {
  if (state !== "waiting") return state;
  if (opensInSeconds !== null) return "early";
  return ticket === null ? "joining" : "waiting";
}

export function fieldsOf(scene: Scene, status: VisitorStatus, data: PageData): Fields {
  const { texts, language } = data;
  const isInLine = status.ticket !== null && ["early", "waiting", "paused"].includes(scene);
  const claimWindow = formatSpan(data.claimWindowSeconds, language);
  const fields: Fields = {
    heading: texts[`${scene}Heading`],
    message: texts[`${scene}Message`],
    figureLabel: "",
    figure: "",
    etaLabel: "",
    eta: "",
    notice: status.notice ?? "",
    campaignClosed: status.campaignClosed ? texts.campaignClosed : "",
    closingTab: isInLine ? texts.closingTab.replace("{claimWindow}", claimWindow) : "",
  };
  if (scene === "early") {
    fields.figureLabel = texts.countdown;
    fields.figure = formatCountdown(status.opensInSeconds ?? 0);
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
