// Grants through the batch script, against one plain check-and-DECRBY call for each.
import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { Redis } from "ioredis";
import { keysOf } from "../../../budget/store/scripts.ts";
import { invariant } from "../../../contracts/errors.ts";
import { cpuSeconds } from "../../programs/usage.ts";
import { startRedis } from "../../stack/redis.ts";
import { median } from "../../shared/statistics.ts";
import { interleave, printFigure, printRatio } from "../harness/rounds.ts";
import { campaignsNamed, closedLoop, ONE_CAP, setUp, USERS } from "./support/setup.ts";

const ROUNDS = 7;
const GRANTS = 50_000;
const IN_FLIGHT = 256;

const PLAIN = `
  if redis.call("GET", KEYS[2]) ~= "open" then return -1 end
  if tonumber(redis.call("GET", KEYS[1])) < tonumber(ARGV[1]) then
    redis.call("SET", KEYS[2], "closed")
    redis.call("PUBLISH", "plain:events", "CAMPAIGN_EXHAUSTED")
    return 0
  end
  return redis.call("DECRBY", KEYS[1], ARGV[1])`;

const purchases = Array.from({ length: GRANTS }, () => ({
  transactionSn: randomUUID(),
  userId: `user-${Math.floor(Math.random() * USERS)}`,
  amount: 2500,
}));

async function compare(what: string, hasReplica: boolean, target?: number): Promise<void> {
  await using setup = await setUp(campaignsNamed(ROUNDS + 1, ONE_CAP));
  const plain = new Redis(setup.redis.url);
  await plain.mset("plain:budget", ONE_CAP.budget, "plain:status", "open");
  const sha = (await plain.script("LOAD", PLAIN)) as string;
  if (hasReplica) {
    await plain.config("SET", "repl-diskless-sync-delay", 0);
    const args = ["--replicaof", "127.0.0.1", String(setup.redis.port)];
    setup.own(await startRedis({ dataDir: join(setup.folder, "replica"), args }));
    await plain.wait(1, 30_000);
  }

  const micros = { plain: [] as number[], ours: [] as number[] };
  async function timed(
    name: keyof typeof micros,
    call: (n: number) => Promise<unknown>,
  ): Promise<number> {
    const before = cpuSeconds(setup.redis.pid);
    const perSecond = await closedLoop(GRANTS, IN_FLIGHT, call);
    micros[name].push((1e6 * (cpuSeconds(setup.redis.pid) - before)) / GRANTS);
    return perSecond;
  }

  let round = 0;
  const rates = await interleave(ROUNDS, {
    plain: () => timed("plain", () => plain.evalsha(sha, 2, "plain:budget", "plain:status", 500)),
    ours: async () => {
      const campaign = `round-${round++}`;
      const { rewardService, rules } = await setup.open(campaign);
      const perSecond = await timed("ours", async (n) => {
        const purchase = purchases[n];
        while (purchase && (await rewardService.reward(rules, purchase)).outcome === "pending");
      });
      invariant(
        (await rewardService.status())?.granted === 500 * GRANTS,
        "every purchase is granted",
      );
      // As the ledger would in time, so that Redis reuses its memory.
      await plain.del(keysOf(campaign));
      return perSecond;
    },
  });
  plain.disconnect();

  const against = "the plain script";
  printRatio({ what, against, unit: "grants/s", ours: rates.ours, baseline: rates.plain, target });
  const [ours, theirs] = [micros.ours, micros.plain].map((all) => median(all).toFixed(1));
  printFigure("  Redis CPU for a grant", `${ours} µs against ${theirs} µs`);
}

await compare("batch script, one cap, no replica", false, 1);
await compare("batch script with WAIT 1", true);
