import { expect, it } from "vitest";
import { alignColumns, formatTable } from "./terminal-table.ts";

it("aligns wide characters, keeps empty rows, and prints no control character", () => {
  const rows = [["東京店", "a"], [], ["\u001b[2J\nx", "b", "c"]];
  expect(alignColumns(rows, "  ")).toEqual(["  東京店  a", "", "   [2J x  b  c"]);
  expect(alignColumns([])).toEqual([]);
});

it("aligns figures to the right", () => {
  expect(
    formatTable([
      ["", "count"],
      ["paid", 1_200_000],
    ]),
  ).toBe("           count\npaid   1,200,000");
});
