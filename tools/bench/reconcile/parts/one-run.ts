// One whole run in a process of its own, so that its peak memory is the run's alone.
import { randomBytes } from "node:crypto";
import { mkdtempDisposable } from "node:fs/promises";
import { join } from "node:path";
import { configSchema } from "../../../../contracts/config/config.ts";
import { invariant } from "../../../../contracts/errors.ts";
import { reconcile } from "../../../../reconcile/index.ts";
import { Secrets } from "../../../../service/secrets.ts";
import { bigDayConfig, DAY, FAULT_EVERY, FAULTS } from "./big-day.ts";
import type { Measured, RunRequest } from "./measure.ts";

const { folder, count, settings } = JSON.parse(process.argv[2] ?? "") as RunRequest;
await using data = await mkdtempDisposable(join(folder, "data-"));
const config = configSchema.parse({ reconcile: { ...bigDayConfig, ...settings } });

const stages: Measured["stages"] = {};
let [stage, since] = ["start", { ms: performance.now(), cpu: process.cpuUsage() }];
function enter(doing: string): void {
  const { user, system } = process.cpuUsage(since.cpu);
  const sums = (stages[stage] ??= { seconds: 0, cpuSeconds: 0 });
  sums.seconds += (performance.now() - since.ms) / 1000;
  sums.cpuSeconds += (user + system) / 1e6;
  // Spark's start and stop are kept apart from its matching.
  const [, name = ""] = /: (matching: done|matching|reading|.*)/.exec(doing) ?? [];
  [stage, since] = [name, { ms: performance.now(), cpu: process.cpuUsage() }];
}

const [run] = await reconcile({
  loaded: { config, directory: folder, version: "" },
  dataDir: data.path,
  secrets: new Secrets({ SURGEGATE_LAKE_KEY: randomBytes(32).toString("hex") }),
  day: DAY,
  onProgress: enter,
});
enter("");

const each = count / FAULT_EVERY;
const isRight = FAULTS.every((name) => run?.classes[name]?.count === each);
invariant(
  isRight && run?.payout.payments === count - FAULTS.length * each,
  `wrong results: ${JSON.stringify(run?.classes)}`,
);
console.log(JSON.stringify({ stages, peakBytes: process.resourceUsage().maxRSS * 1024 }));
