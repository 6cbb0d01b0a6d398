// Runs the short game day, and reports the checks whose results depend on the machine's speed.
import { mkdtempDisposable } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { stopSignal } from "../../../service/stop-signal.ts";
import { runGameDay } from "../../game-day/game-day.ts";
import { timingChecks } from "../../game-day/promises.ts";
import { printFigure } from "../harness/rounds.ts";

await using folder = await mkdtempDisposable(join(tmpdir(), "surgegate-bench-"));
const options = { folder: folder.path, seed: 1, log: console.error, signal: stopSignal() };
const { observations } = await runGameDay("short", options);

for (const { description, target, passed } of Object.values(timingChecks(observations))) {
  printFigure("short game day", description, { text: target, met: passed });
}
