// From raw files to payouts and reports, for a day and for one a tenth of its size.
// Usage: scale.ts [PAYMENTS]
import { mkdtempDisposable } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { printFigure } from "../harness/rounds.ts";
import { writeBigDay } from "./parts/big-day.ts";
import { measure, type Measured, showTimes, timesOf } from "./parts/measure.ts";

const payments = Number(process.argv[2] ?? 5_000_000);
await using scratch = await mkdtempDisposable(join(tmpdir(), "surgegate-bench-"));

async function measureDay(count: number): Promise<Measured> {
  const folder = join(scratch.path, String(count));
  await writeBigDay(folder, count);
  const measured = await measure({ folder, count });
  const stages = ["reading", "matching"].map(
    (stage) => `${stage} ${showTimes(timesOf(measured, stage))}`,
  );
  printFigure(
    `${count.toLocaleString("en")} a side`,
    `${showTimes(timesOf(measured))}; ${stages.join(", ")}`,
  );
  return measured;
}

const [small, large] = [await measureDay(payments / 10), await measureDay(payments)];
for (const figure of ["seconds", "cpuSeconds"] as const) {
  const ratio = timesOf(large)[figure] / timesOf(small)[figure];
  const what = figure === "seconds" ? "time" : "CPU time";
  printFigure(`ten times the payments, ${what}`, `${ratio.toFixed(1)}×`, {
    text: "at most 12×",
    met: ratio <= 12,
  });
}
const gigabytes = large.peakBytes / 1e9;
printFigure("peak memory", `${gigabytes.toFixed(2)} GB`, { text: "2 GB", met: gigabytes <= 2 });
