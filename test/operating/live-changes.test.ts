// One running stack, changed the way its operators would change it.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, beforeEach, describe, expect, it, vi } from "vitest";
import { startBackend } from "../support/backend.ts";
import { surgegate } from "../support/cli.ts";
import { scratchFolder } from "../support/fixtures.ts";
import { send } from "../support/http.ts";
import { saleRoutes, startTestStack } from "../support/stack.ts";

const giveaway = { currency: "JPY", budget: 100_000, cashback: "20%" };
const sale = { campaign: "giveaway", admitPerSecond: { fixed: 7 } };
const folder = scratchFolder();
const tokensFile = join(folder.path, "tokens");
let backend, stack, settings;

beforeAll(async () => {
  backend = await startBackend();
  settings = { backend: backend.url, routes: saleRoutes, rooms: { sale }, campaigns: { giveaway } };
  writeFileSync(tokensFile, "");
  vi.stubEnv("SURGEGATE_TOKENS_FILE", tokensFile);
  stack = await startTestStack(settings).finally(() => vi.unstubAllEnvs());
});
beforeEach(() => stack.save(settings));
afterAll(async () => {
  await stack.stop();
  backend.stop();
  folder.remove();
});

async function report(command) {
  const args = ["--json", "--config", stack.files.config, "--data", stack.dataDir];
  const { stdout, exitCode } = await surgegate([command, ...args]);
  return { exitCode, ...JSON.parse(stdout) };
}
const rate = async () => (await stack.admitter.get("/v1/rooms/sale")).admitPerSecond;
const budget = async () => (await stack.sidecar.get("/v1/campaigns/giveaway")).budget;
const statusAt = async (tier, headers = {}) =>
  (await send(stack.urls[tier], "/sale/x", { headers })).status;

async function restart(name, secrets) {
  await stack.parts[name].stop();
  Object.assign(stack.secrets.values, secrets);
  await stack.parts[name].start();
}

describe("a change to the config", () => {
  it("starts from an installation in which doctor finds nothing", async () => {
    await expect.poll(() => report("doctor")).toMatchObject({ ok: true, exitCode: 0 });
  });

  it("takes effect live, and status names the tiers that need a redeploy", async () => {
    stack.save({
      ...settings,
      rooms: { sale: { ...sale, admitPerSecond: { fixed: 9 }, claimWindow: "20m" } },
      campaigns: { giveaway: { ...giveaway, budget: 200_000 } },
      kafka: { brokers: ["127.0.0.1:9"] },
    });
    await expect.poll(rate).toBe(9);
    await expect.poll(budget).toBe(200_000);

    // The budget comes from the ledger by way of Redis, so the sidecar may not have read the file yet.
    const actions = async () =>
      (await report("status")).tiers.map(({ tier, action }) => [tier.split(" ")[0], action]);
    await expect.poll(actions).toEqual([
      ["admitter", null],
      ["sidecar", null],
      ["ledger", "restart, for kafka"],
      ["worker", "redeploy: stop surgegate up, and start it again"],
      ["envoy", null],
    ]);
  });

  it("is rejected whole when any of it is bad, and every service goes on", async () => {
    // A service that missed the last good file would rightly keep the one before it.
    await expect.poll(rate).toBe(7);
    await expect.poll(budget).toBe(100_000);
    const text = "rooms: { sale: { admitPerSecond: { fixed: 3 } } }\nlimits: { oops: 1 }\n";
    writeFileSync(stack.files.config, text);
    for (const service of [stack.admitter, stack.sidecar, stack.ledger]) {
      await expect.poll(() => service.get("/readyz")).toMatchObject({ configRejected: true });
    }
    expect([await rate(), await budget()]).toEqual([7, 100_000]);
  });

  it("to shadow mode refuses nobody and grants nothing, in every tier", async () => {
    await stack.admitter.post("/v1/rooms/sale/pause");
    await expect.poll(() => statusAt("edge")).toBe(429);
    stack.save({ ...settings, mode: "shadow" });
    await expect.poll(() => statusAt("edge")).toBe(200);
    await expect.poll(() => statusAt("envoy")).toBe(200);

    const { configVersion } = await stack.admitter.get("/readyz");
    await expect.poll(() => stack.sidecar.get("/readyz")).toMatchObject({ configVersion });
    const purchase = { transactionSn: "shadow", userId: "u", amount: 1000 };
    const ask = async () =>
      (await stack.sidecar.post("/v1/campaigns/giveaway/rewards", purchase)).body;
    await expect.poll(ask).toMatchObject({ outcome: "inactive", shadow: { rewardAmount: 200 } });

    stack.save(settings);
    await expect.poll(() => statusAt("envoy")).toBe(403);
    await expect.poll(() => statusAt("edge")).toBe(429);
    await expect
      .poll(() => stack.sidecar.get("/v1/campaigns/giveaway"))
      .toMatchObject({ granted: 0 });
    await stack.admitter.post("/v1/rooms/sale/resume");
  });

  it.each([
    [
      "renamed",
      {
        routes: saleRoutes.map((it) => ({ ...it, room: it.room && "sale2" })),
        rooms: { sale2: sale },
      },
    ],
    ["removed", { routes: [], rooms: {} }],
  ])("to off reaches a deployed room that the config has %s", async (_, change) => {
    await expect.poll(rate).toBe(7);
    await stack.admitter.post("/v1/rooms/sale/pause");
    await expect.poll(() => statusAt("edge")).toBe(429);
    stack.save({ ...settings, ...change, mode: "off" });
    await expect.poll(() => statusAt("edge")).toBe(200);

    stack.save(settings);
    await expect.poll(() => statusAt("edge")).toBe(429);
    await expect.poll(() => statusAt("envoy")).toBe(403);
    await stack.admitter.post("/v1/rooms/sale/resume");
  });
});

describe("rotating", () => {
  it("the pass key throws nobody out, and doctor sees a step that was missed", async () => {
    const oldKey = stack.secrets.values.SURGEGATE_PASS_KEYS;
    const newKey = `next:${"n".repeat(40)}`;
    async function admit() {
      let pass;
      await expect.poll(async () => (pass = await stack.visitors.enter("/sale/"))).toBeDefined();
      return { "Surgegate-Pass": pass };
    }
    const opensBoth = async (pass) => [await statusAt("edge", pass), await statusAt("envoy", pass)];
    const oldPass = await admit();

    await restart("envoy", { SURGEGATE_PASS_KEYS: `${newKey},${oldKey}` });
    expect(await opensBoth(oldPass)).toEqual([200, 200]);
    await expect
      .poll(async () => (await report("doctor")).checks.keys[0]?.problem)
      .toMatch(/the Worker \(sale\) lacks the pass key next:\w+, so a rotation is unfinished/);

    await restart("edge", {});
    const newPass = await admit();
    expect(await opensBoth(oldPass)).toEqual([200, 200]);
    expect(await opensBoth(newPass)).toEqual([200, 200]);

    await restart("envoy", { SURGEGATE_PASS_KEYS: newKey });
    expect(await statusAt("envoy", newPass)).toBe(200);
    expect(await statusAt("envoy", oldPass)).toBe(403);
  });

  it("a token in a file lets both in for a while, and then only the new one, with no restart", async () => {
    const [oldToken, newToken] = ["o".repeat(40), "n".repeat(40)];
    const paths = {
      admitter: "/v1/whoami",
      sidecar: "/v1/campaigns/giveaway",
      ledger: "/v1/events",
      edge: "/.surgegate/control/rooms/sale",
    };
    const knownAt = async (token) => {
      const headers = { authorization: `Bearer ${token}` };
      const known = [];
      for (const [part, path] of Object.entries(paths)) {
        if ((await send(stack.urls[part], path, { headers })).status !== 401) known.push(part);
      }
      return known;
    };
    const known = () => Promise.all([oldToken, newToken].map(knownAt));
    const everywhere = Object.keys(paths);

    writeFileSync(tokensFile, `old:operator:${oldToken}\nnew:operator:${newToken}\n`);
    await expect.poll(known).toEqual([everywhere, everywhere]);
    writeFileSync(tokensFile, `new:operator:${newToken}\n`);
    await expect.poll(known).toEqual([[], everywhere]);
  });
});
