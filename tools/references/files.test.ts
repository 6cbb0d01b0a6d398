import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { packageFile } from "../../service/package-file.ts";
import { generatedFiles } from "./files.ts";

it.each(Object.entries(await generatedFiles()))("%s is up to date", (path, text) => {
  expect(readFileSync(packageFile(path), "utf8"), "run: npm run references").toBe(text);
});
