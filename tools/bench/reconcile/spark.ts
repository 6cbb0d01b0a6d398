// The three stages on DuckDB and on local Spark, from the same Parquet to Parquet. Spark's start and
// stop are not counted. Usage: spark.ts [PAYMENTS]
import { mkdtempDisposable } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { sparkPython } from "../../programs/spark.ts";
import { printRatio } from "../harness/rounds.ts";
import { writeBigDay } from "./parts/big-day.ts";
import { measure, type RunRequest, timesOf } from "./parts/measure.ts";

const count = Number(process.argv[2] ?? 5_000_000);
await using scratch = await mkdtempDisposable(join(tmpdir(), "surgegate-bench-"));
await writeBigDay(scratch.path, count);

async function paymentsPerSecond(settings: RunRequest["settings"]): Promise<number> {
  return (
    count / timesOf(await measure({ folder: scratch.path, count, settings }), "matching").seconds
  );
}

printRatio({
  what: `matching ${count.toLocaleString("en")} a side`,
  against: "local Spark",
  unit: "payments a second",
  ours: [await paymentsPerSecond({ engine: "duckdb" })],
  baseline: [await paymentsPerSecond({ engine: "spark", spark: { python: await sparkPython() } })],
  target: 4,
});
