// How many grants a second one ledger books, on each database. Every round fills Redis's outbox first,
// and times only the booking. The books keep their rows, so later rounds meet larger tables.
import { randomInt, randomUUID } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { invariant } from "../../../contracts/errors.ts";
import { median } from "../../shared/statistics.ts";
import { startMysql } from "../../stack/mysql.ts";
import { startPostgres } from "../../stack/postgres.ts";
import { interleave, printFigure, printRatio } from "../harness/rounds.ts";
import { closedLoop, ONE_CAP, setUp, USERS } from "./support/setup.ts";

const ROUNDS = 5;
const GRANTS_PER_ROUND = Number(process.argv[2] ?? 15_000);

await using cleanUp = new AsyncDisposableStack();

function newFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "surgegate-bench-"));
  return cleanUp.adopt(folder, () => rmSync(folder, { recursive: true }));
}

/** Gives a function that runs one round, and returns the grants booked a second. */
async function ledgerOn(database?: { url: string }): Promise<() => Promise<number>> {
  const setup = cleanUp.use(await setUp({ giveaway: ONE_CAP }, database));
  const { rewardService, budgetSync, rules } = await setup.open("giveaway");

  async function grantOne(): Promise<void> {
    const userId = `user-${randomInt(USERS)}`;
    const purchase = { transactionSn: randomUUID(), userId, amount: 2500 };
    while ((await rewardService.reward(rules, purchase)).outcome === "pending");
  }
  return async () => {
    await closedLoop(GRANTS_PER_ROUND, 256, grantOne);
    const [startMs, bookedBefore] = [performance.now(), budgetSync.state.booked];
    while ((await budgetSync.syncOnce(rules)) !== "idle");
    invariant(budgetSync.state.booked - bookedBefore === GRANTS_PER_ROUND, "every grant is booked");
    return (1000 * GRANTS_PER_ROUND) / (performance.now() - startMs);
  };
}

const mysql = cleanUp.adopt(await startMysql({ dataDir: newFolder() }), (it) => it.stop("SIGKILL"));
const postgres = cleanUp.adopt(await startPostgres({ dataDir: newFolder() }), (it) => it.stop());
const rates = await interleave(ROUNDS, {
  SQLite: await ledgerOn(),
  MySQL: await ledgerOn({ url: mysql.url }),
  PostgreSQL: await ledgerOn({ url: postgres.url }),
});

const whole = (rate = NaN): string => Math.round(rate).toLocaleString("en");
for (const [name, rounds] of Object.entries(rates)) {
  const figure = `${whole(median(rounds))} grants/s (rounds ${rounds.map((it) => whole(it)).join("; ")})`;
  printFigure(`booking on ${name}`, figure);
}
for (const what of ["MySQL", "PostgreSQL"] as const) {
  printRatio({
    what,
    against: "SQLite",
    unit: "grants/s",
    ours: rates[what],
    baseline: rates.SQLite,
  });
}
