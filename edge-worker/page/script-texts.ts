// Which texts the page embeds for its script. A letter of Thai or Hindi takes three bytes, so a
// page with every text would be well over its limit of 20 KB. The script fetches the others if it
// comes to need one.
import type { PageTexts } from "../../contracts/config/room-page.ts";
import type { Fields, PageData, PageState } from "./view.ts";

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

export function scriptTexts(
  pageState: PageState,
  data: PageData,
  shown: Fields,
): Partial<PageTexts> {
  const { texts, status, form } = data;
  const keys = [...ALWAYS, ...textsOf(pageState)];
  if (status.ticket === null) keys.push("cannotJoin");
  if (form === undefined) keys.push("transfer");
  // This text is long, so if the page shows it already, the script reads it from there.
  if (form === undefined && shown.closingTab === "") keys.push("closingTab");
  return Object.fromEntries(keys.map((key) => [key, texts[key]]));
}
