// Figures and times as people read them. Times are in the browser's time zone.
import type { SignalStatus } from "../../contracts/messages/admitter.ts";
import { capitalised, formatNumber, percent } from "../../contracts/wording/figures.ts";

export {
  capitalised,
  compact,
  formatDuration,
  formatNumber,
  milliseconds,
  perSecond,
  pluralize,
  UNKNOWN,
} from "../../contracts/wording/figures.ts";

const clock = new Intl.DateTimeFormat("en-GB", { timeStyle: "medium" });
const calendar = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "long" });

export const timeOfDay = (at: string | number): string => clock.format(new Date(at));
export const dateAndTime = (at: string): string => calendar.format(new Date(at));
/** A server's message as a sentence. A name that opens it, such as `edge.url`, keeps its case. */
export function sentence(text: string): string {
  return text.replace(/^[a-z]+ /, capitalised).replace(/(?<![.!?])$/, ".");
}

/** Turns `amount_mismatch` into "Amount mismatch". */
export const humanize = (name: string): string => capitalised(name.replaceAll("_", " "));

export function signalFormat({ unit }: SignalStatus): (value: number) => string {
  return unit === "ratio" ? percent : formatNumber;
}

export function secondsBetween(from: string, to: string): number {
  return (Date.parse(to) - Date.parse(from)) / 1000;
}
