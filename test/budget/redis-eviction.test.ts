// Redis as ElastiCache sets it up: volatile-lru, and no append-only file.
import { expect, it } from "vitest";
import { redisInfo } from "../../budget/ledger/index.ts";
import { tryRead } from "../../cli/inspect/read-state.ts";
import { checkRedis, durabilityAdvice } from "../../cli/inspect/redis-settings.ts";
import { startBudget } from "../support/budget.ts";

it("loses no key to volatile-lru, so doctor fails only a policy that evicts any key", async () => {
  await using budget = await startBudget();
  const { redis } = budget;
  const info = () => tryRead(redisInfo({ config: budget.config(), secrets: budget.secrets }));
  await redis.config("SET", "maxmemory-policy", "volatile-lru", "appendonly", "no");
  const campaign = await budget.campaign({});
  const purchase = { transactionSn: "a", userId: "u", amount: 500 };
  expect(await campaign.reward(purchase)).toMatchObject({ outcome: "granted" });
  await budget.booked(campaign.name);

  await redis.set("another-app", "cached", "EX", 3600);
  await redis.config("SET", "maxmemory", "1");
  await expect.poll(() => redis.exists("another-app")).toBe(0);
  await redis.config("SET", "maxmemory", "0");
  const managed = await info();
  expect(managed.value.evicted_keys).toBe("1");
  expect(checkRedis(managed)).toEqual([]);
  expect(durabilityAdvice(managed.value)).toContain("neither a replica nor an append-only file");
  expect(durabilityAdvice({ ...managed.value, connected_slaves: "1" })).toBeUndefined();

  await redis.config("SET", "maxmemory-policy", "allkeys-lru");
  expect(checkRedis(await info())).toMatchObject([
    { fix: expect.stringContaining("maxmemory-policy noeviction") },
  ]);
});
