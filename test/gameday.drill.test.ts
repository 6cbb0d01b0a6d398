import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { surgegate } from "./support/cli.ts";
import { scratchFolder } from "./support/fixtures.ts";

async function runGameDay(flag) {
  using folder = scratchFolder();
  // A day that fails keeps its stores, in the temporary folder.
  const options = { cwd: folder.path, env: { TMPDIR: folder.path }, all: true };
  const { exitCode, all } = await surgegate(["gameday", flag], options);
  expect(all).toContain("Report: gameday.html");
  return { exitCode, all, report: readFileSync(join(folder.path, "gameday.html"), "utf8") };
}

it("keeps the five promises through a short game day", { timeout: 900_000 }, async () => {
  const { exitCode, all, report } = await runGameDay("--short");
  expect(all).not.toContain("FAIL");
  expect(exitCode, all).toBe(0);
  expect(report).toContain("5 of 5 promises kept");
});

it("sees each promise broken on a sabotaged day", { timeout: 900_000 }, async () => {
  const { exitCode, all, report } = await runGameDay("--sabotage");
  expect(exitCode, all).toBe(1);
  for (const failure of [
    /FAIL .* core payments failed/,
    /FAIL .* checkouts were promised/,
    /FAIL .* were credited once/,
    /FAIL .* got ahead of somebody/,
    /FAIL .* CPU was over/,
  ]) {
    expect(all).toMatch(failure);
  }
  expect(report).toContain("0 of 5 promises kept");
});
