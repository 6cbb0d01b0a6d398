import { expect, it, vi } from "vitest";
import { seedRewards } from "../../budget/ledger/testing/seed-books.ts";
import { writeTwoDays } from "../../tools/sample-payments/two-days.ts";
import { sparkPython } from "../../tools/programs/spark.ts";
import { parquet } from "../duckdb.ts";
import { after, DAY, reconcileFixture } from "../testing/fixture.ts";

const compared = vi.hoisted(() => new Map());

// Each run on Spark is first made on DuckDB, from the same inputs.
vi.mock("./engine.ts", async (original) => {
  const { runStages } = await original();
  async function onBoth(matching) {
    if (matching.config.engine === "duckdb") return runStages(matching);
    const ours = await runStages({ ...matching, config: { engine: "duckdb" } });
    const theirs = await runStages(matching);
    for (const table of Object.keys(ours)) {
      const rowsOf = (tables) => matching.duckdb.all(`FROM ${parquet(tables[table])} ORDER BY ALL`);
      compared.set(table, { duckDb: await rowsOf(ours), spark: await rowsOf(theirs) });
    }
    return theirs;
  }
  return { runStages: onBoth };
});

it(
  "gives the same rows on Spark as on DuckDB, in every table",
  { timeout: 1_200_000 },
  async () => {
    const fixture = reconcileFixture();
    const days = await writeTwoDays(fixture.folder, 3, DAY, 500);
    fixture.input = days.config;
    const book = ({ rewards }) =>
      fixture.withBooks((books, config) =>
        seedRewards(books, "giveaway", config.campaigns.giveaway, rewards),
      );
    await book(days.first);
    await fixture.run();
    await fixture.resolve(days.toDismiss, "dismiss");
    await fixture.resolve(
      days.first.planted.find((it) => it.class === "fee_mismatch").subject,
      "pay",
    );
    await book(await days.writeSecond());

    // The second night has the most classes: its own, and the first night's open cases.
    const settings = {
      "spark.sql.shuffle.partitions": "2",
      "spark.sql.codegen.wholeStage": "false",
    };
    Object.assign(fixture.input.reconcile, {
      engine: "spark",
      spark: { python: await sparkPython(), settings },
    });
    expect(await fixture.run(after(1))).toMatchObject({ engine: "spark", cases: { opened: 6 } });

    for (const [table, { duckDb, spark }] of compared) expect(spark, table).toEqual(duckDb);
    const classes = (table) => new Set(compared.get(table).spark.map((row) => row.class));
    expect(classes("results").size).toBeGreaterThanOrEqual(17);
    expect(classes("reward_results").size).toBe(4);
  },
);

it("says what Spark needs when it cannot start", async () => {
  const fixture = reconcileFixture({ engine: "spark", spark: { python: "no-such-python" } });
  await expect(fixture.run()).rejects.toThrow(
    "reconcile.spark.python must name a Python with pyspark",
  );
});
