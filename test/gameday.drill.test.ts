import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { surgegate } from "./support/cli.ts";
import { scratchFolder } from "./support/fixtures.ts";

it("keeps the five promises through a short game day", { timeout: 900_000 }, async () => {
  using folder = scratchFolder();
  const { exitCode, all } = await surgegate(["gameday", "--short"], {
    cwd: folder.path,
    all: true,
  });
  expect(exitCode, all).toBe(0);
  expect(readFileSync(join(folder.path, "gameday.html"), "utf8")).toContain("5 of 5 promises kept");
});
