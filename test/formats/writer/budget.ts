import { copyFileSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { DatabaseSync } from "node:sqlite";
import { execa } from "execa";
import { parse } from "yaml";
import { startBudget, campaignAt, call } from "../../../test/support/budget.ts";
import { BudgetSync } from "../../../budget/ledger/sync/budget-sync.ts";
import { startMysql } from "../../../tools/stack/mysql.ts";
import { scratchFolder } from "../../support/fixtures.ts";
import { mysqlClient } from "../../support/mysql.ts";

async function until(condition) {
  while (!(await condition())) await sleep(20);
}

/** Grants and refunds some rewards. The last two are left in Redis's outbox. */
async function runCampaigns(folder, settings = {}) {
  const { campaigns } = parse(readFileSync(join(folder, "surgegate.yaml"), "utf8"));
  const budget = await startBudget(campaigns, settings);
  const [giveaway, held, draw, paused] = ["giveaway", "held", "draw", "paused"].map((name) =>
    campaignAt(budget.sidecar.url, name),
  );
  const buy = (campaign, transactionSn, userId, amount) =>
    campaign.reward({
      transactionSn,
      userId,
      amount,
      identifiers: { deviceId: `${userId}-phone` },
    });
  const allBooked = () =>
    until(async () => {
      const states = await Promise.all(
        Object.keys(campaigns).map((name) => budget.redis.hgetall(`campaign:state:{${name}}`)),
      );
      return states.every((state) => state.seq === state.booked);
    });

  await buy(giveaway, "plain", "ann", 10_000);
  await buy(giveaway, "part-refunded", "ann", 5000);
  await buy(giveaway, "refunded", "bob", 2500);
  await buy(giveaway, "trimmed", "cho", 50_000);
  await buy(giveaway, "capped", "cho", 1000);
  await until(async () => (await budget.wallet("cho")).JPY?.credited === 5000);
  await giveaway.refund("part-refunded", { refundId: "r-1", amount: 2000 });
  await giveaway.refund("refunded", { refundId: "r-2" });
  await giveaway.refund("voided", { refundId: "r-3" });
  await buy(held, "on-hold", "ann", 1250);
  await buy(paused, "before-pause", "ann", 500);
  await paused.pause();
  // The draw is a hash under the tests' key, so the same purchases lose and win every time.
  for (let number = 1; (await buy(draw, `draw-${number}`, "dan", 1000)).rewardAmount < 1000;)
    number++;
  await allBooked();
  await sleep(1000);

  // This imitates a crash. The ceiling is not released, so Redis keeps deciding and nothing is
  // booked.
  BudgetSync.prototype.releaseCeiling = async () => {};
  await budget.ledger.stop();
  await buy(giveaway, "unbooked", "eve", 3000);
  // Asked only once, since the answer stays pending until a ledger has booked it.
  await call(`${giveaway.url}/rewards/plain/refunds`, { refundId: "r-unbooked", amount: 1000 });
  return budget;
}

export async function writeMysqlBooks(folder) {
  using scratch = scratchFolder();
  await using cleanUp = new AsyncDisposableStack();
  const mysql = await startMysql({ dataDir: scratch.path });
  cleanUp.defer(() => mysql.stop("SIGKILL"));
  cleanUp.use(await runCampaigns(folder, { database: { url: mysql.url } }));
  const [program, ...args] = await mysqlClient("mysqldump", mysql);
  const stdout = { file: join(folder, "books.mysql.sql") };
  await execa(
    program,
    [...args, "--single-transaction", "--set-gtid-purged=OFF", "--skip-comments", "surgegate"],
    { stdout },
  );
}

export async function writeBooksAndRedis(folder) {
  await using budget = await runCampaigns(folder);
  await budget.redis.save();
  copyFileSync(join(budget.dataDir, "redis/dump.rdb"), join(folder, "redis.rdb"));
  mkdirSync(join(folder, "data"), { recursive: true });
  using books = new DatabaseSync(join(budget.dataDir, "ledger.sqlite"));
  books.prepare("VACUUM INTO ?").run(join(folder, "data/ledger.sqlite"));
}
