// Turns a time zone, as exports write it, into an offset from UTC.
import { inTimeZone, isTimeZone } from "../../contracts/config/wall-clock.ts";
import { quoted, ReadError } from "./read-error.ts";

/** The usual meaning of each abbreviation. An abbreviation names an offset, in every season. */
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
  "+00:00": "Z UT UTC UCT GMT WET",
  "+01:00": "CET MET MEZ BST WEST WAT",
  "+02:00": "CEST MEST MESZ EET SAST CAT",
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
];

/** Labels that follow summer time, such as "PT" or "Pacific Time (US & Canada)". */
const LABELLED_ZONES: [label: RegExp, zone: string][] = [
  [/^(ET|Eastern Time( \(US & Canada\))?)$/i, "America/New_York"],
  [/^(CT|Central Time( \(US & Canada\))?)$/i, "America/Chicago"],
  [/^(MT|Mountain Time( \(US & Canada\))?)$/i, "America/Denver"],
  [/^(PT|Pacific Time( \(US & Canada\))?)$/i, "America/Los_Angeles"],
  [/^(Tokyo|Osaka|Sapporo)$/i, "Asia/Tokyo"],
];

const NUMERIC = /^\(?(?:UTC|GMT)? ?([+-])(0?\d|1[0-4])(?::?([0-5]\d))?(?:\).*| \(.*\))?$/i;

/**
 * Intl also takes three-letter names that are not IANA's, and gives them surprising meanings, such
 * as Cairo for ART.
 */
function isIanaName(zone: string): boolean {
  return (zone.length !== 3 || /^(PRC|ROC|ROK)$/i.test(zone)) && isTimeZone(zone);
}

/**
 * The offset of a zone at a local time. `sourceZone` settles an abbreviation with several meanings.
 *
 * @example offsetOf("IST", "2026-12-01T09:00:00", "Asia/Kolkata") // "+05:30"
 */
export function offsetOf(zone: string, localTime: string, sourceZone = ""): string {
  const [, sign, hours = "", minutes = "00"] = NUMERIC.exec(zone) ?? [];
  if (sign !== undefined) return `${sign}${hours.padStart(2, "0")}:${minutes}`;

  const abbreviation = zone.toUpperCase().replace(/^\((.*)\)$/, "$1");
  const meanings = LOCAL_MEANINGS.filter(([name]) => name === abbreviation);
  const local = meanings.find(([, where]) => where.test(sourceZone));
  const offset = local?.[2] ?? USUAL_OFFSETS.get(abbreviation);
  if (offset !== undefined) return offset;
  if (meanings.length > 0) {
    throw new ReadError(
      `the time zone ${quoted(zone)} is ambiguous: it may be ` +
        `${meanings.map((it) => it[2]).join(" or ")}; set the source's timeZone to the one meant`,
    );
  }

  const name = LABELLED_ZONES.find(([label]) => label.test(zone))?.[1] ?? zone;
  if (isIanaName(name)) return inTimeZone(localTime, name).offset;
  throw new ReadError(`${quoted(zone)} is not an offset or a time zone such as Asia/Tokyo`);
}
