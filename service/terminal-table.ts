// Aligns rows of text in columns for a terminal, where a Japanese character takes two cells.
import Table from "cli-table3";

type Rows = readonly (readonly (string | number)[])[];

const BORDERS =
  "top top-mid top-left top-right bottom bottom-mid bottom-left bottom-right left left-mid mid mid-mid right right-mid";
const NO_BORDERS = Object.fromEntries(BORDERS.split(" ").map((name) => [name, ""]));

/** Replaces control characters, so that text from other people's files cannot drive the terminal. */
export function printable(text: string): string {
  return text.replace(/\p{Cc}/gu, " ");
}

function layOut(rows: Rows, gap: string, align: "left" | "right"): string[] {
  if (rows.length === 0) return [];
  const width = Math.max(...rows.map((row) => row.length));
  const columns = Array.from({ length: width }, (_, index) => index);
  const table = new Table({
    chars: { ...NO_BORDERS, middle: gap },
    style: { "padding-left": 0, "padding-right": 0, border: [] },
    colAligns: columns.map((index) => (index === 0 ? "left" : align)),
  });
  for (const row of rows) {
    table.push(columns.map((index) => printable(row[index]?.toLocaleString("en") ?? "")));
  }
  return table
    .toString()
    .split("\n")
    .map((line) => line.trimEnd());
}

/** One line for each row, with every column aligned to the left. */
export function alignColumns(rows: Rows, indent = ""): string[] {
  return layOut(rows, "  ", "left").map((line) => (indent + line).trimEnd());
}

/** A table of figures: the first column is aligned to the left, and the others to the right. */
export function formatTable(rows: Rows): string {
  return layOut(rows, "   ", "right").join("\n");
}
