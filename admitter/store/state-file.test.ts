import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { createLogger } from "../../service/log.ts";
import { scratchFolder } from "../../test/support/fixtures.ts";
import { StateFile } from "./state-file.ts";

/** Every key of format 1, each with a value that is not its default. */
const storedLaw = {
  rate: 1,
  loads: [2],
  silentSeconds: 3,
  cutOff: { rate: 4, secondsLeft: 5 },
  engagedSeconds: 6,
  latency: {
    hotSeconds: 7,
    pauseSeconds: 8,
    calm: [[9]],
    recentP99sMs: [10],
    secondsSeen: 11,
    smoothP99Ms: 12,
    idleP99Ms: 13,
    isIdleProven: true,
    stuckSeconds: 14,
    stuckFromUnits: 15,
  },
  brake: {
    unitsPerSecond: 16,
    onsetUnits: 17,
    overloads: 18,
    calmSeconds: 19,
    lastCut: { hotSecond: 20, p99Ms: 21 },
    futile: { p99Ms: 22, seconds: 23 },
  },
  knee: {
    units: 24,
    hitUnits: 25,
    firstHitUnits: 26,
    hit: "sudden",
    calmSeconds: 27,
    starvedSeconds: 28,
  },
  signals: [
    {
      name: "cpu",
      query: "cpu",
      smooth: 29,
      quiet: { value: 30, units: 31 },
      usualUnits: 32,
      ceilingUnits: 33,
    },
  ],
  forecast: { issued: [34], bins: [{ units: 35, passes: 36 }] },
};

it("opens format 1, and keeps what it then writes", async () => {
  using folder = scratchFolder();
  const path = join(folder.path, "admitter-state.json");
  const stored = { format: 1, savedAtMs: 0, law: storedLaw, overrides: {}, envoys: 1 };
  writeFileSync(path, JSON.stringify(stored));

  const file = new StateFile(folder.path);
  const log = createLogger("admitter", "silent");
  const { law, overrides, envoys } = await file.read(log);
  expect(law).toMatchObject({
    rate: 1,
    loads: [2],
    silentSeconds: 3,
    engagedSeconds: 6,
    targets: [{ route: null, idleP99Ms: 13, isIdleProven: true }],
    brake: { units: 16, tokensPerUnit: 1 },
    ceiling: { units: 24 },
    signals: [{ name: "cpu", value: 29, lowest: 30, units: 2 }],
    forecast: storedLaw.forecast,
  });

  await file.write({ law, overrides, envoys });
  expect(JSON.parse(readFileSync(path, "utf8")).format).toBe(2);
  expect((await file.read(log)).law).toEqual(law);
});
