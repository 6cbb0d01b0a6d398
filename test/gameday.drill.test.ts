import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { OUTAGE_MS } from "../tools/game-day/events.ts";
import { surgegate } from "./support/cli.ts";
import { scratchFolder } from "./support/fixtures.ts";

/** These follow how busy the machine is. The command judges them, and a test must not. */
const TIMED = /the slowest of them|the P99 that clients saw|the median CPU/;

async function playDay(flag) {
  using folder = scratchFolder();
  // A day that fails keeps its stores, in the temporary folder.
  const options = { cwd: folder.path, env: { TMPDIR: folder.path }, all: true };
  const { exitCode, all } = await surgegate(["gameday", flag], options);
  expect(all).toContain("Report: gameday.html");
  return { exitCode, all, report: readFileSync(join(folder.path, "gameday.html"), "utf8") };
}

it("keeps the five promises through a short game day", { timeout: 900_000 }, async () => {
  const { exitCode, all, report } = await playDay("--short");
  const failures = all.match(/FAIL .*/g) ?? [];
  const untimed = failures.filter((failure) => !TIMED.test(failure));
  expect(untimed, all).toEqual([]);
  expect(exitCode, all).toBe(failures.length === 0 ? 0 : 1);
  expect(report).toMatch(/[345] of 5 promises kept/);

  // However busy the machine, no payment sits through a whole outage.
  const slowestMs = Number(/slowest of them took about ([\d,]+)/.exec(all)[1].replace(",", ""));
  expect(slowestMs, all).toBeLessThan(OUTAGE_MS - 500);
});

it("sees each promise broken on a sabotaged day", { timeout: 900_000 }, async () => {
  const { exitCode, all, report } = await playDay("--sabotage");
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
