import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { Redis } from "ioredis";
import { describe, expect, it } from "vitest";
import { startSidecar } from "../../budget/sidecar/index.ts";
import { freePort } from "../../tools/programs/ports.ts";
import { startRedis } from "../../tools/stack/redis.ts";
import { openBooks, startLedger, verify } from "../../budget/ledger/index.ts";
import { loadConfig } from "../../service/config/load.ts";
import { hostService } from "../../service/host.ts";
import { createLogger } from "../../service/log.ts";
import { Secrets } from "../../service/secrets.ts";
import { call, campaignAt } from "../support/budget.ts";
import { secrets } from "../support/fixtures.ts";
import { expectWholeBooks, purchase } from "./books.ts";
import { copyOfRelease, RELEASES } from "./fixture.ts";

/** Undoes the two traces of loading a snapshot, as if this server had run through the upgrade. */
async function hideRestart(redis) {
  const [, replid] = /master_replid:(\w+)/.exec(await redis.info("replication"));
  for (const key of await redis.keys("campaign:state:*")) {
    const format = await redis.hget(key, "format");
    await redis.hset(key, "format", " ".repeat(4096));
    await redis.hset(key, { format, replid });
  }
}

async function startServices(copy, redisUrl, cleanUp) {
  const stored = await loadConfig({ config: copy.at("surgegate.yaml") });
  const port = await freePort();
  const addresses = { redis: { url: redisUrl }, ledger: { url: `http://127.0.0.1:${port}` } };
  const loaded = { ...stored, config: { ...stored.config, ...addresses } };
  const host = async (start, name, port) => {
    const service = await hostService(start, {
      name,
      loaded: () => loaded,
      dataDir: copy.dataDir,
      environment: secrets,
      address: { host: "127.0.0.1", port },
      log: createLogger(name, process.env.SURGEGATE_LOG_LEVEL ?? "silent"),
    });
    cleanUp.defer(() => service.stop());
    return service.url;
  };
  const ledgerUrl = await host(startLedger, "ledger", port);
  return { config: loaded.config, ledgerUrl, sidecarUrl: await host(startSidecar, "sidecar", 0) };
}

describe.each(RELEASES)("what release %s stored", (release) => {
  it("has books that balance, with every answer and event", async () => {
    using copy = copyOfRelease(release);
    const { config } = await loadConfig({ config: copy.at("surgegate.yaml") });
    await expectWholeBooks(config, copy.dataDir);
  });

  // Dan lost twelve draws of ¥1,000 and won the thirteenth. Fay then wins under today's code.
  // Only release 0.1.0 let a user keep such a win by default.
  it.each([
    ["its default", "", release === "0.1.0" ? 1000 : 200],
    ["forfeitOnReturn: true", ", forfeitOnReturn: true", 200],
  ])("has wins that keep the terms of %s", async (_, terms, kept) => {
    using copy = copyOfRelease(release);
    await using cleanUp = new AsyncDisposableStack();
    const file = copy.at("surgegate.yaml");
    const lottery = `oneIn: 1000000, tiers: { lucky: 1 }${terms}`;
    writeFileSync(file, readFileSync(file, "utf8").replace("oneIn: 4", lottery));
    const server = await startRedis({ dataDir: copy.at("redis") });
    cleanUp.defer(() => server.stop("SIGKILL"));
    const { ledgerUrl, sidecarUrl } = await startServices(copy, server.url, cleanUp);
    const draw = campaignAt(sidecarUrl, "draw");
    const credited = async (user) =>
      (await call(`${ledgerUrl}/v1/wallets/${user}`)).body.JPY.credited;

    await draw.reward(purchase("loser", "fay", 1000));
    await draw.reward({ ...purchase("winner", "fay", 1000), tier: "lucky" });
    const returned = ["loser", ...Array.from({ length: 12 }, (_, n) => `draw-${n + 1}`)];
    for (const id of returned) await draw.refund(id, { refundId: "r" });
    expect([await credited("dan"), await credited("fay")]).toEqual([kept, 200]);
  });

  it.each([
    ["ran through the upgrade", hideRestart, 0],
    ["restarted from its snapshot", async () => {}, 19_400],
  ])("continues from a Redis that %s", async (_, prepare, stranded) => {
    using copy = copyOfRelease(release);
    await using cleanUp = new AsyncDisposableStack();
    mkdirSync(copy.at("redis"));
    copyFileSync(copy.at("redis.rdb"), copy.at("redis/dump.rdb"));
    const server = await startRedis({ dataDir: copy.at("redis"), args: ["--appendonly", "no"] });
    cleanUp.defer(() => server.stop("SIGKILL"));
    const redis = cleanUp.adopt(new Redis(server.url), (client) => client.disconnect());
    await prepare(redis);
    const { config, ledgerUrl, sidecarUrl } = await startServices(copy, server.url, cleanUp);
    const wallet = async (user) => (await call(`${ledgerUrl}/v1/wallets/${user}`)).body;
    const [giveaway, draw, paused] = ["giveaway", "draw", "paused"].map((name) =>
      campaignAt(sidecarUrl, name),
    );

    // The outbox held a grant of 600 to eve, and a refund that takes 200 back from ann.
    await expect.poll(() => wallet("eve")).toMatchObject({ JPY: { accrued: 0, credited: 600 } });
    await expect
      .poll(() => wallet("ann"))
      .toEqual({ JPY: { accrued: 0, credited: 2500 }, USD: { accrued: 125, credited: 0 } });
    expect(await giveaway.status()).toMatchObject({ status: "open", granted: 8000, stranded });
    expect((await paused.status()).status).toBe("paused");

    const granted = (rewardAmount) => ({ outcome: "granted", rewardAmount });
    expect(await giveaway.reward(purchase("unbooked", "eve", 3000))).toMatchObject(granted(600));
    expect(await draw.reward(purchase("draw-13", "dan", 1000))).toMatchObject(granted(1000));
    expect((await giveaway.reward(purchase("voided", "bob", 1000))).outcome).toBe("voided");
    expect((await giveaway.reward(purchase("new-1", "cho", 1000))).outcome).toBe("capped");
    const onSameDevice = purchase("new-2", "gil", 20_000, "cho-phone");
    expect(await giveaway.reward(onSameDevice)).toMatchObject(granted(1000));
    expect((await giveaway.refund("part-refunded", { refundId: "r-4" })).rewardAmount).toBe(600);
    expect((await giveaway.status()).granted).toBe(8400);

    const books = await openBooks({ config, dataDir: copy.dataDir });
    cleanUp.defer(() => books.close());
    await expect.poll(async () => (await books.totals("giveaway")).granted).toBe(8400);
    expect(await verify(books.db, { config, secrets: new Secrets({}) })).toMatchObject({
      ok: true,
    });
  });
});
