// Finds the header of a table that no mapping describes, and takes some of its rows.
import { isFooter } from "../mapped/footer.ts";
import { readBlocks, RecordJoiner, splitCells } from "../mapped/lines.ts";
import { DELIMITERS, MAX_TITLE_LINES } from "../mapped/table.ts";

const MAX_ROWS = 20_000;

export interface Column {
  /** As the file writes it. */
  header: string;
  /** One for each row of the sample. */
  cells: string[];
}

/** A header has words where records have dates and numbers. */
function headerScore(cells: string[]): number {
  const filled = cells.filter((cell) => cell !== "");
  const isWords = filled.every(
    (cell) => /\p{L}/u.test(cell) && !/^\P{L}?\d+[-/.:年]\d/u.test(cell),
  );
  return isWords ? filled.length : 0;
}

/** The columns of the table's first rows. It is empty if the file does not look like a table. */
export async function sampleColumns(path: string, encoding: string): Promise<Column[]> {
  for await (const block of readBlocks(path, encoding)) {
    const lines = block.text.split("\n");
    const [header] = lines
      .slice(0, MAX_TITLE_LINES)
      .flatMap((line, index) =>
        DELIMITERS.map((delimiter) => ({ index, delimiter, cells: splitCells(line, delimiter) })),
      )
      .map((line) => ({ ...line, score: headerScore(line.cells) }))
      .filter(({ score }) => score >= 2)
      .sort((a, b) => b.score - a.score);
    if (header === undefined) return [];

    const text = lines.slice(header.index + 1).join("\n");
    const rows = new RecordJoiner(header.delimiter)
      .join({ ...block, text })
      .split("\n", MAX_ROWS)
      .map((line) => splitCells(line, header.delimiter))
      // Blank lines, totals and repeated headers say nothing about a column.
      .filter((cells) => cells.length >= header.score && headerScore(cells) === 0)
      .filter((cells) => cells.some((cell) => cell !== "") && !isFooter(cells, header.score));
    return header.cells
      .map((name, index) => ({ header: name, cells: rows.map((cells) => cells[index] ?? "") }))
      .filter((column) => column.header !== "");
  }
  return [];
}
