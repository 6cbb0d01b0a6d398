// Runs the SQL files in `sql/` on DuckDB or on Spark. Both engines read and write Parquet.
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import type { ReconcileConfig } from "../../contracts/config/reconcile.ts";
import { invariant, SurgegateError } from "../../contracts/errors.ts";
import { packageFile } from "../../service/package-file.ts";
import type { DuckDb } from "../duckdb.ts";

const STAGES = ["1-match", "2-compare", "3-classify"];

/** Parquet files, by the name that the SQL knows them by. */
export type Tables = Record<string, string[]>;

interface Step {
  name: string;
  isTable: boolean;
  query: string;
}

export interface Matching {
  duckdb: DuckDb;
  config: Pick<ReconcileConfig, "engine" | "spark">;
  inputs: Tables;
  signal?: AbortSignal;
  onStep?: (name: string) => void;
}

async function readSteps(): Promise<Step[]> {
  const files = STAGES.map((stage) => packageFile(`reconcile/match/sql/${stage}.sql`));
  const texts = await Promise.all(files.map((file) => readFile(file, "utf8")));
  const statements = texts.join("\n").replace(/--.*/g, "").split(";").slice(0, -1);
  return statements.map((statement) => {
    const [, kind, name, query] = /^\s*CREATE (TABLE|VIEW) (\w+) AS(.*)$/s.exec(statement) ?? [];
    invariant(name !== undefined && query !== undefined, "a step must make a table or a view");
    return { name, isTable: kind === "TABLE", query };
  });
}

async function onDuckDb(
  steps: Step[],
  { duckdb, inputs, signal, onStep }: Matching,
): Promise<Tables> {
  const outputs: Tables = {};
  for (const [name, files] of Object.entries(inputs)) await duckdb.view(name, files);
  for (const { name, isTable, query } of steps) {
    signal?.throwIfAborted();
    onStep?.(name);
    if (isTable) {
      outputs[name] = [await duckdb.save(name, query)];
      await duckdb.view(name, outputs[name]);
    } else {
      await duckdb.run(`CREATE OR REPLACE VIEW ${name} AS ${query}`);
    }
  }
  onStep?.("done");
  return outputs;
}

async function onSpark(steps: Step[], matching: Matching): Promise<Tables> {
  const { duckdb, inputs, signal, onStep } = matching;
  const { python, master } = matching.config.spark;
  const folder = duckdb.scratchFile("spark");
  const isLocal = master.startsWith("local");
  const onThisMachine = {
    "spark.driver.memory": "4g",
    "spark.sql.shuffle.partitions": String(4 * availableParallelism()),
    "spark.local.dir": join(folder, "spill"),
  };
  const settings = {
    "spark.ui.enabled": "false",
    "spark.ui.showConsoleProgress": "false",
    "spark.sql.ansi.enabled": "true",
    ...(isLocal && onThisMachine),
    ...matching.config.spark.settings,
  };
  const job = join(folder, "job.json");
  await mkdir(folder);
  await writeFile(job, JSON.stringify({ master, settings, folder, inputs, steps }));

  const spark = execa(python, [packageFile("reconcile/match/spark.py"), job], {
    env: { PYSPARK_PYTHON: python, ...(isLocal && { SPARK_LOCAL_IP: "127.0.0.1" }) },
    cancelSignal: signal,
    reject: false,
  });
  for await (const line of spark) {
    if (line.startsWith("step ")) onStep?.(line.slice("step ".length));
  }
  const { failed, stderr, originalMessage } = await spark;
  if (failed) {
    const cause =
      originalMessage || stderr.split("\n").findLast((it) => /^[\w.]+(Error|Exception)/.test(it));
    const fix =
      "reconcile.spark.python must name a Python with pyspark 4, and Java 17 must be installed";
    throw new SurgegateError(
      "spark_failed",
      `Spark failed (${fix}): ${cause ?? stderr.slice(-2000)}`,
    );
  }

  const outputs: Tables = {};
  for (const { name } of steps.filter((step) => step.isTable)) {
    const parts = join(folder, name, "*.parquet");
    await duckdb.view(name, [parts]);
    outputs[name] = [await duckdb.save(name, `FROM ${name}`)];
  }
  for (const [name, files] of Object.entries(inputs)) await duckdb.view(name, files);
  return outputs;
}

/** Runs every step. Afterwards, each input and each table can be queried by name in DuckDB. */
export async function runStages(matching: Matching): Promise<Tables> {
  const run = matching.config.engine === "spark" ? onSpark : onDuckDb;
  return run(await readSteps(), matching);
}
