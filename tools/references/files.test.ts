import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { packageFile } from "../../service/package-file.ts";
import { configPage } from "./config-page.ts";
import { generatedFiles } from "./files.ts";

it.each(Object.entries(await generatedFiles()))("%s is up to date", (path, text) => {
  expect(readFileSync(packageFile(path), "utf8"), "run: npm run references").toBe(text);
});

it("says which formats of a reconciliation source take each key", () => {
  const rowsOf = (key) =>
    configPage()
      .split("\n")
      .filter((line) => line.startsWith(`| \`reconcile.sources.NAME.${key}\``));

  expect(rowsOf("query")).toEqual([expect.stringContaining("Formats: `sql`. |")]);
  expect(rowsOf("ignore")).toEqual([expect.stringContaining("Formats: `zengin`, `camt`. |")]);
});
