// Turns a time zone, as exports write it, into an offset from UTC.
import { inTimeZone } from "../../../contracts/config/wall-clock.ts";
import { quoted, ReadError } from "../read-error.ts";
import { zoneNamedBy } from "./zone-names.ts";

/** The usual meaning of each abbreviation. Those that are IANA names, such as CET, are not here. */
const ABBREVIATIONS_BY_OFFSET = {
  "-10:00": "HST",
  "-09:00": "AKST HDT",
  "-08:00": "PST AKDT",
  "-07:00": "MST PDT",
  "-06:00": "MDT",
  "-05:00": "EST CDT COT PET",
  "-04:00": "EDT CLT VET BOT",
  "-03:30": "NST",
  "-03:00": "ADT BRT ART UYT CLST",
  "-02:30": "NDT",
  "+00:00": "Z UT UTC UCT GMT",
  "+01:00": "BST WEST WAT",
  "+02:00": "CEST MEST MESZ SAST CAT",
  "+03:00": "EEST MSK TRT EAT IDT",
  "+04:00": "GST",
  "+05:00": "PKT",
  "+05:45": "NPT",
  "+07:00": "ICT WIB",
  "+08:00": "HKT SGT MYT PHT AWST WITA",
  "+09:00": "JST KST WIT",
  "+09:30": "ACST",
  "+10:00": "AEST CHST",
  "+10:30": "ACDT",
  "+11:00": "AEDT",
  "+12:00": "NZST",
  "+13:00": "NZDT",
};

const USUAL_OFFSETS = new Map(
  Object.entries(ABBREVIATIONS_BY_OFFSET).flatMap(([offset, names]) =>
    names.split(" ").map((name) => [name, offset] as const),
  ),
);

/** What an abbreviation means where the source's own zone matches. The first match decides. */
const LOCAL_MEANINGS: [abbreviation: string, sourceZone: RegExp, offset: string][] = [
  ["IST", /Kolkata|Calcutta|Colombo/i, "+05:30"],
  ["IST", /Dublin|Eire/i, "+01:00"],
  ["IST", /Jerusalem|Tel_Aviv|Israel/i, "+02:00"],
  ["CST", /Havana|Cuba/i, "-05:00"],
  ["CST", /^(America|US|Canada|Mexico)\//i, "-06:00"],
  ["CST", /Shanghai|Chongqing|Taipei|Macau|Hong_Kong|PRC|ROC$/i, "+08:00"],
  ["AST", /^(America|Atlantic|Canada)\//i, "-04:00"],
  ["AST", /Riyadh|Baghdad|Kuwait|Qatar|Bahrain|Aden/i, "+03:00"],
  ["SST", /Singapore/i, "+08:00"],
  ["SST", /Pago_Pago|Midway|Samoa/i, "-11:00"],
  ["CDT", /Havana|Cuba/i, "-04:00"],
  ["PST", /Manila/i, "+08:00"],
  ["BST", /Dhaka|Dacca/i, "+06:00"],
  ["MST", /Kuala_Lumpur|Kuching/i, "+08:00"],
  ["CET", /Algiers|Tunis|^Etc\/GMT-1$/i, "+01:00"],
  ["EET", /Tripoli|Libya|Kaliningrad|^Etc\/GMT-2$/i, "+02:00"],
];

/**
 * Abbreviations of standard time, each with a zone that uses it in winter. While that zone has summer
 * time, one export means the standard time of a place like Arizona, and another the local time.
 */
const WINTER_ABBREVIATIONS = new Map([
  ["AKST -09:00", "America/Anchorage"],
  ["PST -08:00", "America/Los_Angeles"],
  ["MST -07:00", "America/Denver"],
  ["CST -06:00", "America/Chicago"],
  ["EST -05:00", "America/New_York"],
  ["AST -04:00", "America/Halifax"],
  ["CLT -04:00", "America/Santiago"],
  ["NST -03:30", "America/St_Johns"],
  ["ACST +09:30", "Australia/Adelaide"],
  ["AEST +10:00", "Australia/Sydney"],
  ["NZST +12:00", "Pacific/Auckland"],
]);

/** An offset, which a place may follow, as in "(GMT+01:00) Amsterdam, Berlin". */
const NUMERIC = /^\(?(?:UTC|GMT)? ?([+-])(0?\d|1[0-4])(?::?([0-5]\d))?(?:\)(.*)| \(.*\))?$/i;

const REMEMBERED_OFFSETS = 100_000;
const offsets = new Map<string, string>();

/** Looking up a zone's rules is slow, and a file has many rows in each minute. */
function offsetIn(zone: string, localTime: string, repeatedHour: "compatible" | "later"): string {
  const minute = localTime.slice(0, 16);
  const key = `${zone} ${minute} ${repeatedHour}`;
  const offset = offsets.get(key) ?? inTimeZone(minute, zone, repeatedHour).offset;
  if (offsets.size >= REMEMBERED_OFFSETS) offsets.clear();
  offsets.set(key, offset);
  return offset;
}

/** The zone's offset outside summer time, in the year of `localTime`. */
function standardOffset(zone: string, localTime: string): string {
  const year = localTime.slice(0, 4);
  const january = offsetIn(zone, `${year}-01-01T12:00`, "later");
  const july = offsetIn(zone, `${year}-07-01T12:00`, "later");
  const asNumber = (offset: string): number => Number(offset.replaceAll(":", ""));
  return asNumber(january) < asNumber(july) ? january : july;
}

function ambiguous(zone: string, meanings: string[]): ReadError {
  return new ReadError(
    `the time zone ${quoted(zone)} is ambiguous: it may be ${meanings.join(" or ")}; ` +
      "set the source's timeZone to the one meant",
  );
}

/** Undefined if it is not an abbreviation with an offset of its own. */
function abbreviationOffset(
  name: string,
  localTime: string,
  sourceZone: string,
): string | undefined {
  const meanings = LOCAL_MEANINGS.filter(([abbreviation]) => abbreviation === name);
  const local = meanings.find(([, where]) => where.test(sourceZone));
  const offset = local?.[2] ?? USUAL_OFFSETS.get(name);
  const region = WINTER_ABBREVIATIONS.get(`${name} ${offset}`);
  if (offset === undefined || region === undefined) return offset;

  // The second of an hour that the clocks repeat is the one in standard time.
  const inRegion = offsetIn(region, localTime, "later");
  if (inRegion === offset) return offset;
  if (standardOffset(sourceZone, localTime) === offset) {
    return offsetIn(sourceZone, localTime, "later");
  }
  throw ambiguous(name, [
    `standard time (${offset})`,
    `summer time, as in ${region} (${inRegion})`,
  ]);
}

/**
 * The offset of a zone at a local time. `sourceZone` settles an abbreviation with several meanings.
 *
 * @example offsetOf("IST", "2026-12-01T09:00:00", "Asia/Kolkata") // "+05:30"
 */
export function offsetOf(zone: string, localTime: string, sourceZone = "UTC"): string {
  const [, sign, hours = "", minutes = "00", after] = NUMERIC.exec(zone) ?? [];
  if (sign !== undefined) {
    const stated = `${sign}${hours.padStart(2, "0")}:${minutes}`;
    // Windows and Rails put a place's standard offset in its label, in summer too.
    const place = zoneNamedBy(after ?? "");
    const isLabel = place !== undefined && standardOffset(place, localTime) === stated;
    return isLabel ? offsetIn(place, localTime, "compatible") : stated;
  }

  const abbreviation = zone.toUpperCase().replace(/^\((.*)\)$/, "$1");
  const offset = abbreviationOffset(abbreviation, localTime, sourceZone);
  if (offset !== undefined) return offset;
  const named = zoneNamedBy(abbreviation);
  // An export that also writes CEST has CET in the second of the repeated hours.
  const repeatedHour = abbreviation.length === 3 ? "later" : "compatible";
  if (named !== undefined) return offsetIn(named, localTime, repeatedHour);

  const meanings = LOCAL_MEANINGS.filter(([name]) => name === abbreviation).map((it) => it[2]);
  if (meanings.length > 0) throw ambiguous(zone, meanings);
  throw new ReadError(`${quoted(zone)} is not an offset or a time zone such as Asia/Tokyo`);
}
