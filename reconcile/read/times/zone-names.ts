// Finds the IANA zone that a name or a label stands for, such as "London" or "Pacific Time".
import { isTimeZone } from "../../../contracts/config/wall-clock.ts";

const LABELS: [label: RegExp, zone: string][] = [
  [/^(ET|Eastern Time( \(US & Canada\))?)$/i, "America/New_York"],
  [/^(CT|Central Time( \(US & Canada\))?)$/i, "America/Chicago"],
  [/^(MT|Mountain Time( \(US & Canada\))?)$/i, "America/Denver"],
  [/^(PT|Pacific Time( \(US & Canada\))?)$/i, "America/Los_Angeles"],
  [/^Atlantic Time \(Canada\)$/i, "America/Halifax"],
  [/^Alaska$/i, "America/Anchorage"],
  [/^Arizona$/i, "America/Phoenix"],
  [/^Hawaii$/i, "Pacific/Honolulu"],
  [/^(Osaka|Sapporo)$/i, "Asia/Tokyo"],
  [/^Edinburgh$/i, "Europe/London"],
  [/^Canberra$/i, "Australia/Sydney"],
  [/^Wellington$/i, "Pacific/Auckland"],
  [/^Kyiv$/i, "Europe/Kyiv"],
  [/^Bern$/i, "Europe/Zurich"],
  // IANA defines these with summer time, and many exports write them all year.
  [/^WET$/i, "Europe/Lisbon"],
  [/^(CET|MET|MEZ)$/i, "Europe/Brussels"],
  [/^EET$/i, "Europe/Athens"],
];

const ZONES_BY_CITY = new Map(
  Intl.supportedValuesOf("timeZone").map((zone) => [
    zone
      .replace(/^\w+\//, "")
      .replaceAll("_", " ")
      .toUpperCase(),
    zone,
  ]),
);

const zones = new Map<string, string | undefined>();
const REMEMBERED_NAMES = 10_000;

/**
 * Intl also takes three-letter names that are not IANA's, and gives them surprising meanings, such
 * as Cairo for ART.
 */
function isIanaName(name: string): boolean {
  return (name.length !== 3 || /^(PRC|ROC|ROK)$/i.test(name)) && isTimeZone(name);
}

function zoneOfPlace(name: string): string | undefined {
  const labelled = LABELS.find(([label]) => label.test(name))?.[1];
  return labelled ?? ZONES_BY_CITY.get(name.toUpperCase()) ?? (isIanaName(name) ? name : undefined);
}

/** A label may list several places, as in "Amsterdam, Berlin, Bern". The first known one decides. */
export function zoneNamedBy(label: string): string | undefined {
  if (zones.size >= REMEMBERED_NAMES) zones.clear();
  if (!zones.has(label)) {
    const places = label.split(",").map((place) => place.trim());
    zones.set(label, places.map(zoneOfPlace).find(Boolean));
  }
  return zones.get(label);
}
