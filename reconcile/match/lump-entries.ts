// A bank may book a batch as one lump sum on a camt statement, and list its payments in another
// message, usually a camt.054. Both show the same money, so one of the two is left out of matching.
import type { DuckDb } from "../duckdb.ts";
import { sumOf } from "../money.ts";
import { rewriteFiles } from "./rewrite-files.ts";

interface Line {
  place: number;
  file: number;
  feed: string;
  id: string;
  account: string;
  /** The account, day, currency and sum of the entry that the line comes from. */
  booking: string;
  /** The bank's own reference for the entry. It is empty if the bank gave none. */
  entry: string;
  message: string | null;
  isLump: boolean;
  /** The platform knows this line's id as the name of a deposit. */
  namesBatch: boolean;
  /** The amount less the fee. */
  moved: number;
}

interface Pair {
  lump: Line;
  details: Line[];
}

const groups = (lines: Line[], key: (line: Line) => unknown): Line[][] => [
  ...Map.groupBy(lines, key).values(),
];

/** Pairs the lumps that name a message with all of that message's lines, if they add up to it. */
function pairsByMessage(lines: Line[]): Pair[] {
  const named = lines.filter((line) => line.message !== null);
  return groups(named, (line) => `${line.account} ${line.message}`).flatMap((ofMessage) => {
    const isNotice = (line: Line): boolean => line.feed.endsWith("camt.054");
    const copies = groups(ofMessage.filter(isNotice), (line) => line.file);
    const totals = copies.map((copy) => sumOf(copy.map((line) => line.moved)));
    return ofMessage
      .filter((line) => line.isLump && !isNotice(line) && totals.includes(line.moved))
      .map((lump) => ({ lump, details: copies.flat() }));
  });
}

/**
 * Pairs one file's lumps with the other files' detailed entries, all of one account, day and sum.
 * Equal references decide first. An entry with no reference then takes any lump that is left, but
 * each entry explains only one.
 */
function pairsInBooking(own: Line[], detailedEntries: Line[][]): Pair[] {
  const namesOf = (line: Line): string[] => [`id ${line.id}`, `entry ${line.entry || line.place}`];
  const ownByName = new Map(own.flatMap((line) => namesOf(line).map((name) => [name, line])));
  const pairs: Pair[] = [];
  const unpaired: Line[][] = [];
  for (const details of detailedEntries) {
    const names = details.flatMap((line) => namesOf(line).toReversed());
    const same = names.map((name) => ownByName.get(name)).find((line) => line !== undefined);
    if (same === undefined) unpaired.push(details);
    else if (same.isLump) pairs.push({ lump: same, details });
  }

  const paired = new Set(pairs.map((pair) => pair.lump));
  const withReference = unpaired.filter(([first]) => first?.entry !== "");
  const withNone = unpaired.filter(([first]) => first?.entry === "");
  for (const lump of own.filter((line) => line.isLump && !paired.has(line))) {
    const details = (lump.entry === "" ? withReference.pop() : undefined) ?? withNone.pop();
    if (details !== undefined) pairs.push({ lump, details });
  }
  return pairs;
}

/** Puts a booking's details back into their entries. Copies from other files join the same entry. */
function entriesOf(details: Line[]): Line[][] {
  const entryNames = new Map<Line, string>();
  for (const lines of groups(details, (line) => `${line.file} ${line.entry}`)) {
    // Where entries have no reference, each one ends when its lines reach the booking's sum.
    let firstId: string | undefined;
    let moved = 0;
    for (const line of lines) {
      firstId ??= line.id;
      entryNames.set(line, line.entry || firstId);
      moved += line.moved;
      // The last word of `booking` is the entry's sum.
      if (!line.booking.endsWith(` ${moved}`)) continue;
      firstId = undefined;
      moved = 0;
    }
  }
  return groups(details, (line) => entryNames.get(line));
}

function pairsByBooking(lines: Line[]): Pair[] {
  return groups(lines, (line) => line.booking).flatMap((ofBooking) =>
    groups(ofBooking, (line) => line.file)
      .filter((own) => own.some((line) => line.isLump))
      .flatMap((own) => {
        const details = ofBooking.filter((line) => !line.isLump && line.feed !== own[0]?.feed);
        return pairsInBooking(own, entriesOf(details));
      }),
  );
}

/** The details say more, unless the lump is a deposit that its batch is waiting for. */
function placesToLeaveOut(lines: Line[]): number[] {
  const byMessage = pairsByMessage(lines);
  const used = new Set(byMessage.flatMap(({ lump, details }) => [lump, ...details]));
  const pairs = [...byMessage, ...pairsByBooking(lines.filter((line) => !used.has(line)))];
  return pairs.flatMap(({ lump, details }) =>
    (lump.namesBatch ? details : [lump]).map((line) => line.place),
  );
}

/**
 * Returns the files of records, with the lines that would count twice marked as ignored. The views
 * `records` and `earlier` must exist.
 */
export async function withLumpsCountedOnce(duckdb: DuckDb, files: string[]): Promise<string[]> {
  const booked = "FROM records WHERE booking IS NOT NULL AND status = 'completed'";
  if ((await duckdb.all(`SELECT 1 ${booked} AND is_lump LIMIT 1`)).length === 0) return files;
  const lines = await duckdb.all<Line>(`
    WITH lumps AS (${booked} AND is_lump), deposits AS (
      SELECT batch FROM records WHERE batch IN (SELECT id FROM lumps)
      UNION SELECT id FROM earlier WHERE subject = 'deposit'
    )
    SELECT place, file_no AS file, feed, id, account, booking, entry, message,
      coalesce(is_lump, false) AS isLump, id IN (FROM deposits) AS namesBatch,
      amount - coalesce(fee, 0) AS moved
    ${booked} AND (booking IN (SELECT booking FROM lumps) OR message IN (SELECT message FROM lumps))
    ORDER BY place`);
  const places = placesToLeaveOut(lines).map((place) => ({ place }));
  if (places.length === 0) return files;
  await duckdb.load("left_out", { place: "BIGINT" }, places);

  const isLeftOut = "place IN (FROM left_out)";
  return rewriteFiles(duckdb, files, {
    name: "counted-once",
    ifAnyRow: isLeftOut,
    query: (from) => `SELECT * REPLACE (if(${isLeftOut}, 'ignored', status) AS status) ${from}`,
  });
}
