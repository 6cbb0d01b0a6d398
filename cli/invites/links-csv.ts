import { stringify } from "csv-stringify/sync";

/** A spreadsheet would round these, or drop their leading zeros. */
const NUMBER_LIKE = /^0\d+$|^\d{12,}$|^\d+[eE]\d+$/;
const LINK_COLUMN = "link";

/**
 * The list's own columns and each row's link, for a mail merge. A leading apostrophe keeps a
 * spreadsheet from reading a cell as a formula or a number.
 */
export function linksCsv(header: string[], rows: { cells: string[]; link: string }[]): string {
  const isUsed = (title: string, index: number): boolean =>
    title === "" ? rows.some(({ cells }) => cells[index]) : title !== LINK_COLUMN;
  const kept = header.flatMap((title, index) => (isUsed(title, index) ? [index] : []));
  const records = [{ cells: header, link: LINK_COLUMN }, ...rows].map(({ cells, link }) => [
    ...kept.map((index) => (cells[index] ?? "").replace(NUMBER_LIKE, "'$&")),
    link,
  ]);
  // Without a byte-order mark, Excel reads UTF-8 as the machine's own encoding.
  const bom = records.some((record) => /\P{ASCII}/u.test(record.join("")));
  return stringify(records, { bom, escape_formulas: true, quoted_match: /[;\t\r]/ });
}
