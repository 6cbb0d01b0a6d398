import { Webhook } from "standardwebhooks";
import { afterEach, describe, expect, it, onTestFinished, vi } from "vitest";
import { configSchema } from "../../contracts/config/config.ts";
import { Secrets } from "../../service/secrets.ts";
import { loadedConfig, scratchFolder } from "../../test/support/fixtures.ts";
import { openHistoryDatabase } from "../store/history-database.ts";
import { statusAt } from "../testing/statuses.ts";
import { startReceiver, WEBHOOK_KEY } from "../testing/webhook-receiver.ts";
import { Alerts } from "./alerts.ts";
import { retryDelayMs, toGiveUp } from "./deliveries.ts";

afterEach(() => vi.useRealTimers());

const queueing = { room: { state: "queueing", waiting: 40 } };
const ledger = (problem) => ({
  services: [{ name: "ledger", lastSeenAt: "then", problem, failingChecks: [] }],
});

/** Real alerts, a real database and a real receiver, on a clock that the test advances. */
async function setUp(environment = {}) {
  vi.useFakeTimers({ toFake: ["Date"] });
  const folder = scratchFolder();
  const receiver = await startReceiver();
  const logged = [];
  const record = (...line) => logged.push(line);
  const log = { info: record, warn: record, error: record };
  const loaded = loadedConfig({
    routes: [{ path: "/pay", class: "core" }],
    alerts: { webhooks: ["on-call"] },
  });
  const secrets = new Secrets({
    SURGEGATE_WEBHOOK_ON_CALL: receiver.url,
    SURGEGATE_WEBHOOK_ON_CALL_KEY: WEBHOOK_KEY,
    ...environment,
  });
  let database, alerts;
  const restart = () => {
    database?.close();
    database = openHistoryDatabase(folder.path, log);
    alerts = new Alerts({ loaded: () => loaded, secrets, log }, database);
  };
  restart();
  onTestFinished(() => {
    database.close();
    receiver[Symbol.dispose]();
    folder.remove();
  });
  const run = async (seconds, changes?) => {
    for (let second = 0; second < seconds; second++) {
      vi.setSystemTime(Date.now() + 1000);
      alerts.check(statusAt(Date.now(), changes));
      await alerts.settled();
    }
  };
  const types = () => receiver.taken().map(({ type }) => type);
  const [statuses, sendTest] = [() => alerts.statuses(), () => alerts.sendTest("kei")];
  return { receiver, logged, run, restart, types, statuses, sendTest };
}

describe("an alert", () => {
  it("is signed so that the specification's own library accepts it, with either key of a rotation", async () => {
    const nextKey = `whsec_${Buffer.alloc(32, 7).toString("base64")}`;
    const { receiver, run } = await setUp({
      SURGEGATE_WEBHOOK_ON_CALL_KEY: `${nextKey},${WEBHOOK_KEY}`,
    });
    await run(5, queueing);
    const [{ body, headers }] = receiver.requests;
    expect(new Webhook(WEBHOOK_KEY).verify(body, headers)).toEqual({
      id: headers["webhook-id"],
      type: "room.queueing",
      at: expect.stringMatching(/Z$/),
      text: "Room sale is queueing: 40 waiting, at a rate of 5 a second (P99 is high).",
      data: {
        room: "sale",
        state: "queueing",
        waiting: 40,
        admitPerSecond: 5,
        reason: "P99 is high",
      },
    });
    expect(new Webhook(nextKey).verify(body, headers).type).toBe("room.queueing");
    expect(() => new Webhook(WEBHOOK_KEY).verify(body.replace("40", "41"), headers)).toThrow(
      "No matching signature",
    );
  });

  it("names no rate for a room that is held", async () => {
    const { receiver, run } = await setUp();
    await run(5, { room: { ...queueing.room, heldBy: "full", reason: "full" } });
    expect(receiver.taken()[0].text).toBe("Room sale is queueing: 40 waiting (full).");
  });

  it("cannot call a whole Slack channel through a text that it quotes", async () => {
    const { receiver, run } = await setUp({ SURGEGATE_WEBHOOK_ON_CALL_KEY: "" });
    await run(5, { configProblems: ['a.yaml:3:1 unknown key "<!channel>&"'] });
    expect(receiver.taken()[0].text).toContain('unknown key "&lt;!channel&gt;&amp;"');
    expect(receiver.requests[0].headers).not.toHaveProperty("webhook-signature");
  });

  it.each([
    [queueing, ["room.queueing", "room.drained"]],
    [
      { decision: { cause: "brake", brakeUnitsPerSecond: 9 } },
      ["backend.overloaded", "backend.recovered"],
    ],
    [{ campaign: { remaining: 10_000 } }, ["campaign.low", "campaign.replenished"]],
    [{ campaign: { status: "closed" } }, ["campaign.closed", "campaign.reopened"]],
    [{ room: { problem: "down" } }, ["part.silent", "part.recovered"]],
    [{ latency: { health: "noReports" } }, ["part.silent", "part.recovered"]],
    [{ configProblems: ["a.yaml:1:1 no"] }, ["config.rejected", "config.accepted"]],
  ])("is sent once for %j, and once for its end, across restarts", async (changes, expected) => {
    const { run, restart, types } = await setUp();
    for (const state of [{}, changes, changes, {}, {}]) {
      await run(30, state);
      restart();
    }
    expect(types()).toEqual(expected);
  });

  it("tells of a dead ledger and a failed night, and takes silence for no news", async () => {
    const { run, types, receiver } = await setUp();
    const reconcile = (problem, failingChecks) => ({
      services: [{ name: "reconcile", lastSeenAt: "then", problem, failingChecks }],
    });
    await run(8, ledger("restarting"));
    await run(1, ledger(null));
    expect(types()).toEqual([]);
    await run(12, ledger("down"));
    expect(receiver.taken()[0].data).toEqual({ part: "ledger", name: "ledger", problem: "down" });
    await run(2, reconcile(null, ["nightlyRun"]));
    await run(30, reconcile("down", []));
    expect(types()).toEqual(["part.silent", "reconcile.failed", "part.silent"]);
  });

  it("is not repeated for a line that comes and goes, or for a budget on the threshold", async () => {
    const { run, types } = await setUp();
    await run(2, queueing);
    await run(5);
    expect(types()).toEqual([]);
    for (let round = 0; round < 20; round++) {
      await run(20, { ...queueing, campaign: { remaining: 9_990 } });
      await run(20, { campaign: { remaining: 10_500 } });
    }
    expect(types()).toEqual(["campaign.low", "room.queueing", "room.drained", "room.queueing"]);
    await run(25, { campaign: { remaining: 10_500 } });
    expect(types().slice(4)).toEqual(["room.drained"]);
  });
});

describe("a receiver that fails", () => {
  it("gets the same alert again, in order, also after a restart, and follows no redirect", async () => {
    const { receiver, run, restart, types, statuses, logged } = await setUp();
    receiver.answers.push(500, 302, 404, 429, 503);
    await run(8, queueing);
    expect(statuses()).toEqual([
      { name: "on-call", undelivered: 1, problem: expect.stringMatching(/^it answered \d+$/) },
    ]);
    restart();
    await run(60);
    expect(types()).toEqual(["room.queueing", "room.drained"]);
    const attempts = receiver.requests.slice(0, 6);
    expect(new Set(attempts.map(({ path, body }) => path + body)).size).toBe(1);
    expect(new Set(attempts.map(({ headers }) => headers["webhook-timestamp"])).size).toBe(6);
    expect(statuses()).toEqual([{ name: "on-call", undelivered: 0, problem: null }]);
    expect(JSON.stringify(logged)).not.toMatch(/secret-path|127\.0/);
  });

  it("gets nothing more after a 410, until an operator sends a test", async () => {
    const { receiver, run, statuses, sendTest, types } = await setUp();
    receiver.answers.push(410);
    await run(30, queueing);
    await run(30);
    expect(receiver.requests).toHaveLength(1);
    expect(statuses()[0].problem).toMatch(/410, so it gets nothing more/);
    sendTest();
    await run(3);
    expect(types()).toEqual(["room.queueing", "room.drained", "webhook.test"]);
  });

  it.each([
    ["in seconds", () => "30"],
    ["as a date", () => new Date(Date.now() + 31_000).toUTCString()],
  ])("gets no other alert either during a Retry-After %s", async (_, retryAfter) => {
    const { receiver, run, types } = await setUp();
    const changes = { campaign: { status: "closed", remaining: 0 } };
    receiver.answers.push([429, { "retry-after": retryAfter() }]);
    await run(29, changes);
    expect(receiver.requests).toHaveLength(1);
    await run(4, changes);
    expect(types()).toEqual(["campaign.low", "campaign.closed"]);
  });

  it("is never named by its URL when it cannot be reached", async () => {
    const { receiver, run, logged, statuses } = await setUp();
    receiver[Symbol.dispose]();
    await run(5, queueing);
    expect(statuses()[0].problem).toBe("it cannot be reached (ECONNREFUSED)");
    expect(JSON.stringify(logged)).not.toMatch(/secret-path|127\.0/);
  });

  it.each([
    [{ SURGEGATE_WEBHOOK_ON_CALL: "" }, /^set SURGEGATE_WEBHOOK_ON_CALL to/],
    [{ SURGEGATE_WEBHOOK_ON_CALL: "secret-path" }, /^set SURGEGATE_WEBHOOK_ON_CALL to/],
    [{ SURGEGATE_WEBHOOK_ON_CALL_KEY: "secret-path" }, /_KEY must be whsec_/],
  ])("gets nothing with the secrets %j, and the status says why", async (environment, problem) => {
    const { receiver, run, statuses, logged } = await setUp(environment);
    await run(5, queueing);
    expect(receiver.requests).toEqual([]);
    expect(statuses()[0].problem).toMatch(problem);
    expect(JSON.stringify([logged, statuses()])).not.toContain("secret-path");
  });

  it("is tried ever more slowly, and given up on after three days or 200 alerts", () => {
    expect([1, 2, 5, 50].map((attempts) => retryDelayMs(attempts, 0, 0))).toEqual([
      1000, 2000, 16_000, 300_000,
    ]);
    expect(retryDelayMs(1, 30_000, 0)).toBe(30_000);
    const many = Array.from({ length: 202 }, (_, id) => ({ id, webhook: "a", createdAtMs: 0 }));
    expect(toGiveUp(many, ["a"], 1000).map(({ id }) => id)).toEqual([0, 1]);
    expect(toGiveUp(many, ["a"], 3 * 86_400_000 + 1)).toHaveLength(202);
    expect(toGiveUp(many, [], 1000)).toHaveLength(202);
  });
});

it.each([
  [["https://hooks.example/secret-path"], /Its URL is a secret/],
  [["ops", "ops-key"], /must not end in -key/],
  [["on-call", "ON_CALL"], /would share one secret/],
])("refuses the webhooks %j without quoting them", (webhooks, message) => {
  const { error } = configSchema.safeParse({ alerts: { webhooks } });
  expect(error.issues.map((issue) => issue.message).join()).toMatch(message);
  expect(error.message).not.toContain("secret-path");
});
