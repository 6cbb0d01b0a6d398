// A ledger and a sidecar on a real Redis, with a config file and a data folder for the commands.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Redis } from "ioredis";
import { expect, onTestFinished } from "vitest";
import { stringify } from "yaml";
import { startSidecar } from "../../budget/sidecar/index.ts";
import { backUp } from "../../cli/backup/backup.ts";
import { closeGaps, declareGaps, readGaps } from "../../cli/backup/gap.ts";
import { restore } from "../../cli/backup/restore.ts";
import { freePort } from "../../tools/programs/ports.ts";
import { startRedis } from "../../tools/stack/redis.ts";
import { openBooks, startLedger, verify } from "../../budget/ledger/index.ts";
import { loadConfig } from "../../service/config/load.ts";
import { hostService } from "../../service/host.ts";
import { createLogger } from "../../service/log.ts";
import { Secrets } from "../../service/secrets.ts";
import { call, campaignAt } from "../support/budget.ts";
import { surgegate } from "../support/cli.ts";
import { scratchFolder, secrets } from "../support/fixtures.ts";

export const PENDING = { outcome: "pending", rewardAmount: 0 };

/** What `backup`, `restore` and `gap` do, without the cost of a process for each. */
export function commandsIn(folder, dataDir) {
  const files = { config: join(folder, "surgegate.yaml"), data: dataDir };
  const archive = join(folder, "backup.tar.gz");
  const context = async () => ({
    loaded: await loadConfig(files),
    dataDir,
    secrets: new Secrets({}),
  });
  const unstated = { granted: {}, paused: [], payouts: [], nothingLost: false };
  return {
    archive,
    backUp: (onWait = () => {}) =>
      backUp(archive, { ...files, onWait, signal: new AbortController().signal }),
    restore: (file = archive) => restore(file, { ...files, by: "ops" }),
    gaps: async () => readGaps(await context()),
    declare: async (only?) => declareGaps(await context(), "ops", only),
    /** Gives the reasons why it did not close the gap. */
    async closeGap(statement) {
      const signed = { by: "ops", reason: "from the records", ...unstated, ...statement };
      return (await closeGaps(await context(), signed)).map(({ message }) => message).join("\n");
    },
  };
}

/** One campaign, `giveaway`, of JPY 100,000. `more` is more of the config. */
export async function startInstallation(rules = {}, more = {}) {
  const folder = scratchFolder();
  const dataDir = join(folder.path, ".surgegate");
  const server = await startRedis({ dataDir: join(folder.path, "redis") });
  const redis = new Redis(server.url);
  const ports = { ledger: await freePort(), sidecar: await freePort() };
  const [ledgerUrl, sidecarUrl] = Object.values(ports).map((port) => `http://127.0.0.1:${port}`);
  const giveaway = {
    currency: "JPY",
    budget: 100_000,
    cashback: "20%",
    creditAfter: "0s",
    maxUnbooked: 10_000,
    ...rules,
  };
  const written = {
    campaigns: { giveaway },
    redis: { url: server.url },
    ledger: { url: ledgerUrl },
    ...more,
  };
  writeFileSync(join(folder.path, "surgegate.yaml"), stringify(written));
  const loaded = await loadConfig({ config: join(folder.path, "surgegate.yaml") });
  const campaign = campaignAt(sidecarUrl, "giveaway");
  const running = [];

  const site = {
    ...commandsIn(folder.path, dataDir),
    ...campaign,
    folder: folder.path,
    dataDir,
    redis,
    cli: (...args) => surgegate(args, { cwd: folder.path, all: true }),

    async start() {
      for (const [name, start] of Object.entries({ ledger: startLedger, sidecar: startSidecar })) {
        const log = createLogger(name, process.env.SURGEGATE_LOG_LEVEL ?? "silent");
        const address = { host: "127.0.0.1", port: ports[name] };
        const options = { name, loaded: () => loaded, dataDir, environment: secrets, address, log };
        running.push(await hostService(start, options));
      }
    },
    async stop() {
      while (running.length > 0) await running.pop().stop();
    },

    /** Removes the campaign from the config that the services get at their next start. */
    removeCampaign() {
      loaded.config = { ...loaded.config, campaigns: {} };
    },

    /** Purchases `first` to `last`, each by a user of its own, and each earning JPY 10,000. */
    async buy(first, last = first) {
      let granted = 0;
      for (let number = first; number <= last; number++) {
        const purchase = { transactionSn: `t${number}`, userId: `u${number}`, amount: 50_000 };
        granted += (await campaign.reward(purchase)).rewardAmount;
      }
      return granted;
    },
    /** One request, as a checkout sends it. */
    async askOnce(transactionSn) {
      return (await call(`${campaign.url}/rewards`, { transactionSn, userId: "new", amount: 500 }))
        .body;
    },
    /** Resolves once the ledger has done what it can by itself, and waits for an operator. */
    held: () =>
      expect.poll(async () => (await call(`${ledgerUrl}/readyz`)).body.checks.restore).toBe(false),
    closed: () =>
      expect.poll(async () => (await site.gaps()).books.restores.at(-1)?.closedAtMs).toBeDefined(),
    wallet: async (user) => (await call(`${ledgerUrl}/v1/wallets/${user}`)).body.JPY,
    events: async () => (await call(`${ledgerUrl}/v1/events?limit=10000`)).body.events,
    async booked() {
      const positions = () => redis.hmget("campaign:state:{giveaway}", "seq", "booked");
      await expect.poll(async () => new Set(await positions()).size).toBe(1);
    },
    /** Ends `count` retry windows. Redis drops an answer at the end of the second. */
    async endRetryWindows(count) {
      const key = "campaign:state:{giveaway}";
      for (let ended = 0; ended < count; ended++) {
        const generation = await redis.hget(key, "generation");
        await redis.hset(key, "rotatedAtMs", 0);
        await expect.poll(() => redis.hget(key, "generation")).not.toBe(generation);
      }
    },
    async verify() {
      await site.booked();
      const books = await openBooks({ config: loaded.config, dataDir });
      const options = { config: loaded.config, secrets: new Secrets({}) };
      const { problems, campaigns } = await verify(books.db, options).finally(() => books.close());
      return [...problems, ...campaigns.giveaway.problems];
    },
    write(name, content) {
      writeFileSync(join(folder.path, name), content);
      return join(folder.path, name);
    },
  };
  onTestFinished(async () => {
    await site.stop();
    redis.disconnect();
    await server.stop("SIGKILL");
    folder.remove();
  });
  await site.start();
  await campaign.status();
  return site;
}
