// Which texts the page embeds for its script. A letter of Thai or Hindi takes three bytes, so a
// page with every text would be well over its limit of 20 KB. The script fetches the others if it
// comes to need one.
import type { PageTexts } from "../../contracts/config/room-page.ts";
import { OVERFLOW_LANE } from "../../contracts/messages/lanes.ts";
import { FORM_OUTCOME_TEXTS, type PageData, type PageState } from "./view.ts";

type Key = keyof PageTexts;

const textsOf = (state: PageState): Key[] => [`${state}Heading`, `${state}Message`];

/** Those that most visitors see, that a whole line needs at once, or that report an outage. */
const ALWAYS: Key[] = [
  ...(["waiting", "called", "paused", "ended"] as const).flatMap(textsOf),
  "position",
  "countdown",
  "eta",
  "etaSoon",
  "etaRange",
  "lane",
  "campaignClosed",
  "reconnecting",
];

export function scriptTexts(pageState: PageState, data: PageData): Partial<PageTexts> {
  const { texts, status, form } = data;
  const keys = [...ALWAYS, ...textsOf(pageState)];
  if (status.ticket === null) keys.push("cannotJoin");
  if (status.lane === OVERFLOW_LANE) keys.push("overflowLane");
  if (form === undefined) keys.push("closingTab", "transfer");
  else keys.push("formUnsent", "formWhy", FORM_OUTCOME_TEXTS[form.outcome]);
  return Object.fromEntries(keys.map((key) => [key, texts[key]]));
}
