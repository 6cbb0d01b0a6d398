// Sidecars and ledgers in the test's process, on a real Redis and a real database.
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { Redis } from "ioredis";
import { expect } from "vitest";
import { startSidecar } from "../../budget/sidecar/index.ts";
import { freePort } from "../../tools/programs/ports.ts";
import { startRedis } from "../../tools/stack/redis.ts";
import { openBooks, startLedger, verify } from "../../budget/ledger/index.ts";
import { hostService } from "../../service/host.ts";
import { createLogger } from "../../service/log.ts";
import { Secrets } from "../../service/secrets.ts";
import { loadedConfig, scratchFolder, secrets, tokens } from "./fixtures.ts";

const QUICKLY = { interval: 10 };

export async function call(url, body?, token = tokens.all) {
  const response = await fetch(url, {
    method: body === undefined ? "GET" : "POST",
    headers: { authorization: `Bearer ${token}`, "content-type": "application/json" },
    ...(body !== undefined && { body: typeof body === "string" ? body : JSON.stringify(body) }),
  });
  return { status: response.status, body: await response.json() };
}

/** Asks until the answer is final, as a checkout would. */
export async function final(ask) {
  let answer = await ask();
  while (answer.status === 503 || answer.body.outcome === "pending") answer = await ask();
  return answer;
}

/** One campaign's routes on one sidecar. Each waits for a final answer. */
export function campaignAt(sidecarUrl, name) {
  const url = `${sidecarUrl}/v1/campaigns/${name}`;
  const body = async (path, sent?) => (await final(() => call(url + path, sent))).body;
  const at = (transactionSn) => `/rewards/${encodeURIComponent(transactionSn)}`;
  return {
    url,
    reward: (purchase) => body("/rewards", purchase),
    recorded: (transactionSn) => body(at(transactionSn)),
    refund: (transactionSn, refund) => body(`${at(transactionSn)}/refunds`, refund),
    quote: (purchase) => body("/quotes", purchase),
    status: () => body(""),
    pause: () => body("/pause", {}),
    resume: () => body("/resume", {}),
  };
}

/** `settings` is more of the config, such as `database`, and `moreSecrets` more of the environment. */
export async function startBudget(campaigns = {}, settings = {}, moreSecrets = {}) {
  const environment = { ...secrets, ...moreSecrets };
  const folder = scratchFolder();
  const redisDir = join(folder.path, "redis");
  let server = await startRedis({ dataDir: redisDir });
  const ledgerPort = await freePort();
  const ledgerUrl = `http://127.0.0.1:${ledgerPort}`;
  let input = { campaigns, redis: { url: server.url }, ledger: { url: ledgerUrl }, ...settings };
  let loaded = loadedConfig(input);
  const running = new Set<{ url: string; stop(): Promise<void> }>();

  async function host(start, name, port = 0) {
    const service = await hostService(start, {
      name,
      loaded: () => loaded,
      dataDir: folder.path,
      environment,
      address: { host: "127.0.0.1", port },
      log: createLogger(name, process.env.SURGEGATE_LOG_LEVEL ?? "silent"),
    });
    const hosted = {
      url: service.url,
      stop: async () => {
        if (running.delete(hosted)) await service.stop();
      },
    };
    running.add(hosted);
    return hosted;
  }

  const redis = new Redis(server.url, { retryStrategy: () => 20, maxRetriesPerRequest: null });
  redis.on("error", () => {});
  const access = { dataDir: folder.path, secrets: new Secrets(environment) };
  const books = await openBooks({
    ...access,
    config: {
      database: loaded.config.database,
      get campaigns() {
        return loaded.config.campaigns;
      },
    },
  });
  let count = 0;

  const budget = {
    ...access,
    redis,
    books,
    ledgerUrl,
    ledger: await host(startLedger, "ledger", ledgerPort),
    sidecar: await host(startSidecar, "sidecar"),
    config: () => loaded.config,
    addSidecar: () => host(startSidecar, "sidecar"),
    addLedger: () => host(startLedger, "ledger"),
    async startLedger() {
      budget.ledger = await host(startLedger, "ledger", ledgerPort);
    },
    stopRedis: (signal?) => server.stop(signal),
    /** Kills Redis, and starts it again with none of its data. */
    async restartRedisEmpty() {
      await server.stop("SIGKILL");
      await rm(redisDir, { recursive: true });
      await budget.startRedis();
    },
    async startRedis() {
      server = await startRedis({ dataDir: redisDir, port: server.port });
    },
    /** As a live reload would. */
    reconfigure(changes) {
      input = { ...input, ...changes };
      loaded = loadedConfig(input);
    },
    changeCampaign(name, changes) {
      const campaign = { ...input.campaigns[name], ...changes };
      budget.reconfigure({ campaigns: { ...input.campaigns, [name]: campaign } });
    },
    /** Adds a campaign of its own for a test, and waits until it can grant. */
    async campaign(rules = {}) {
      const name = `campaign-${++count}`;
      budget.changeCampaign(name, {
        currency: "JPY",
        budget: 1_000_000,
        cashback: "20%",
        creditAfter: "0s",
        ...rules,
      });
      const campaign = campaignAt(budget.sidecar.url, name);
      await campaign.status();
      const seq = () => redis.hget(`campaign:state:{${name}}`, "seq");
      /** With no ledger, asks until Redis has taken a change. Every answer must be 503. */
      async function unconfirmed(path, body) {
        const before = await seq();
        do expect((await call(campaign.url + path, body)).status).toBe(503);
        while ((await seq()) === before);
      }
      return {
        name,
        ...campaign,
        unconfirmedPause: () => unconfirmed("/pause", {}),
        unconfirmedRefund: (id, refund) => unconfirmed(`/rewards/${id}/refunds`, refund),
      };
    },
    /** Waits until the ledger has booked all that Redis decided, and Redis has heard so. */
    async booked(name) {
      const isBooked = async () => {
        const state = await redis.hgetall(`campaign:state:{${name}}`);
        const campaigns = books.db.selectFrom("ledger_campaigns").select("revision");
        const row = await campaigns.where("name", "=", name).executeTakeFirst();
        const corrections = books.db.selectFrom("ledger_corrections").select("number");
        const queued = await corrections.where("campaign", "=", name).execute();
        const isHeard = state.seq === state.booked && Number(state.revision) === row?.revision;
        return isHeard && queued.length === 0;
      };
      await expect.poll(isBooked, QUICKLY).toBe(true);
    },
    verify: () => verify(books.db, { config: loaded.config, secrets: access.secrets }),
    async wallet(userId) {
      return (await call(`${ledgerUrl}/v1/wallets/${encodeURIComponent(userId)}`)).body;
    },
    async events(name) {
      const all = [];
      for (let after = 0; ;) {
        const { events, next } = (await call(`${ledgerUrl}/v1/events?after=${after}`)).body;
        if (events.length === 0) return all.filter((event) => event.campaign_id === name);
        all.push(...events);
        after = next;
      }
    },
    async stop() {
      for (const service of [...running].reverse()) await service.stop();
      await books.close();
      redis.disconnect();
      await server.stop("SIGKILL");
      folder.remove();
    },
    [Symbol.asyncDispose]: () => budget.stop(),
  };
  return budget;
}
