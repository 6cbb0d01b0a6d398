import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, describe, expect, it } from "vitest";
import { historySchema, statusSchema } from "../contracts/messages/admitter.ts";
import { shareSchema } from "../contracts/messages/filter.ts";
import { scratchFolder, tokens } from "../test/support/fixtures.ts";
import { hostAdmitter, startFakeServices } from "./testing/fake-services.ts";
import { reportingEnvoy } from "./testing/reports.ts";

let folder, fakes, config;

beforeEach(async () => {
  folder = scratchFolder();
  fakes = await startFakeServices();
  config = {
    edge: { url: fakes.url },
    sidecar: { url: fakes.url },
    rooms: { sale: { campaign: "giveaway", admitPerSecond: { start: 50, fallback: 20 } } },
    campaigns: { giveaway: { currency: "JPY", budget: 1000, cashback: "20%" } },
    targets: { signals: [{ name: "db-cpu", prometheus: fakes.url, query: "cpu", limit: "65%" }] },
  };
});

afterEach(async () => {
  await fakes[Symbol.asyncDispose]();
  folder.remove();
});

describe("the room API", () => {
  it("shows the effect of a command at once, and logs who gave it", async () => {
    await using admitter = await hostAdmitter(config, folder.path);
    const room = () => admitter.get("/v1/rooms/sale");
    expect(await room()).toMatchObject({ state: "queueing", waiting: 7, admitPerSecond: 50 });

    await admitter.send("POST", "/v1/rooms/sale/pause");
    expect(await room()).toMatchObject({ state: "paused", reason: "paused by an operator" });
    await admitter.send("POST", "/v1/rooms/sale/resume");
    await admitter.send("POST", "/v1/rooms/sale/reset");
    await admitter.send("PUT", "/v1/rooms/sale/notice", { body: { text: "Sold out soon" } });
    expect(await room()).toMatchObject({ state: "queueing", waiting: 0, notice: "Sold out soon" });
    await admitter.send("DELETE", "/v1/rooms/sale/notice");
    expect((await room()).notice).toBeNull();

    const { actions } = await admitter.get("/v1/actions");
    expect(actions.map(({ by, action }) => `${by} ${action}`)).toEqual(
      ["endNotice", "notice", "reset", "resume", "pause"].map((action) => `on-call ${action}`),
    );
  });

  it.each([
    [undefined, undefined, 200, null],
    ["application/json", "", 200, null],
    ["application/x-www-form-urlencoded", '{"message":" Sold out "}', 200, "Sold out"],
    ["application/json", "Sold out", 400, undefined],
    ["application/json", '{"text":"Sold out"}', 400, undefined],
    ["application/json", JSON.stringify({ message: "x".repeat(501) }), 400, undefined],
  ])("answers end request %# as curl may send it", async (type, body, status, endMessage) => {
    await using admitter = await hostAdmitter(config, folder.path);
    const headers = {
      authorization: `Bearer ${tokens.operator}`,
      ...(type && { "content-type": type }),
    };
    const answer = await fetch(`${admitter.url}/v1/rooms/sale/end`, {
      method: "POST",
      headers,
      body,
    });
    expect([answer.status, (await answer.json()).endMessage]).toEqual([status, endMessage]);
  });

  it.each([
    ["POST", "/v1/rooms/sale/end", { token: tokens.viewer }, 403],
    ["GET", "/v1/rooms/other", {}, 404],
    ["POST", "/v1/rooms/constructor/pause", {}, 404],
    ["POST", "/v1/rooms/sale/pause", { token: tokens.viewer }, 403],
    ["GET", "/v1/status", { token: tokens.checkout }, 403],
    ["GET", "/v1/status", { token: "unknown" }, 401],
    ["POST", "/v1/reports", { token: tokens.all, body: reportingEnvoy("a").second() }, 403],
    ["PUT", "/v1/rooms/sale/override", { body: { admitPerSecond: -1, forSeconds: 5 } }, 400],
    ["PUT", "/v1/rooms/sale/override", { body: { admitPerSecond: 5 } }, 400],
    ["PUT", "/v1/rooms/sale/notice", { body: { text: " " } }, 400],
    ["GET", "/v1/history?afterMs=soon", {}, 400],
  ])("refuses %s %s (case %#)", async (method, path, options, status) => {
    await using admitter = await hostAdmitter(config, folder.path);
    expect((await admitter.send(method, path, options)).status).toBe(status);
    expect((await admitter.get("/v1/actions")).actions).toEqual([]);
  });

  it("gives the rate back to the law when an override runs out", async () => {
    await using admitter = await hostAdmitter(config, folder.path);
    const body = { admitPerSecond: 3, forSeconds: 1 };
    await admitter.send("PUT", "/v1/rooms/sale/override", { body });
    await expect.poll(async () => (await admitter.get("/v1/rooms/sale")).override).toBeNull();
    await expect.poll(() => fakes.rate.admitPerSecond).toBe(50);
  });
});

describe("with rooms, a sidecar and Prometheus", () => {
  it("tells a room when its campaign closes", async () => {
    await using admitter = await hostAdmitter(config, folder.path);
    await expect.poll(() => fakes.rate?.campaignClosed).toBe(false);
    fakes.campaignStatus = "closed";
    await expect.poll(() => fakes.rate.campaignClosed).toBe(true);
    expect(fakes.rate.fallbackPerSecond).toBe(20);
    expect((await admitter.get("/v1/status")).campaigns[0].latest.remaining).toBe(600);
  });

  it.each([
    ["has ended", {}, { state: "ended" }],
    ["is full", { maxActive: 5 }, { active: 5, heldBy: "full" }],
    ["is yet to open", { schedule: { opensAt: "2999-01-01T00:00:00Z" } }, { heldBy: "early" }],
  ])("gives the rate to the others when a crowded room %s", async (_, crowded, report) => {
    fakes.crowded = report;
    const rooms = { ...config.rooms, crowded };
    await using admitter = await hostAdmitter({ ...config, rooms }, folder.path);
    await admitter.get("/v1/rooms/crowded");
    expect((await admitter.get("/v1/rooms/sale")).admitPerSecond).toBeGreaterThan(25);
  });

  it("says why a room has not taken the live settings, and goes on setting its rate", async () => {
    fakes.room.settingsVersion = "older";
    await using admitter = await hostAdmitter(config, folder.path);
    const room = () => admitter.get("/v1/rooms/sale");
    await expect.poll(async () => (await room()).worker.settingsProblem).toContain("404");
    expect(await room()).toMatchObject({ problem: null, admitPerSecond: 50 });
  });

  it("lowers the rate for a signal over its limit, and says so everywhere", async () => {
    fakes.cpu = "0.71";
    await using admitter = await hostAdmitter(config, folder.path);
    await expect.poll(() => fakes.rate?.admitPerSecond).toBeLessThan(50);
    expect((await admitter.get("/v1/rooms/sale")).reason).toBe("db-cpu is 71%, over 65%");
    const metrics = await (await fetch(`${admitter.url}/metrics`)).text();
    expect(metrics).toContain('surgegate_admission_cause{cause="signal",signal="db-cpu"} 1');
    expect(metrics).toContain('surgegate_admission_reason_info{reason="db-cpu is N%, over N%"} 1');
    expect(metrics).toContain('surgegate_signal_value{signal="db-cpu"} 0.71');
    expect(metrics).toContain('surgegate_room_joined_total{room="sale"} 7');
  });

  it("answers a report with a share that follows the config, and lists the Envoy", async () => {
    await using admitter = await hostAdmitter(config, folder.path);
    const envoy = reportingEnvoy("envoy-a");
    const share = async () =>
      shareSchema.parse(await (await admitter.report(envoy.second({ browse: 100 }))).json());
    expect(await share()).toMatchObject({ requestsPerSecond: 5000, unitsPerSecond: null });
    admitter.reconfigure({ ...config, mode: "shadow", limits: { requestsPerSecond: 0.5 } });
    expect(await share()).toMatchObject({ requestsPerSecond: 0.5, mode: "shadow" });

    const status = async () => statusSchema.parse(await admitter.get("/v1/status"));
    await expect.poll(async () => (await status()).latency.p99Ms).toBeCloseTo(10, -0.5);
    const { fleet, rooms } = await status();
    expect(fleet).toMatchObject([{ instance: "envoy-a", configVersion: "v1" }]);
    expect(rooms[0].worker.clockSkewMs).toBeGreaterThan(50_000);

    const { points } = historySchema.parse(await admitter.get("/v1/history"));
    const later = await admitter.get(`/v1/history?afterMs=${points[0].atMs}`);
    expect(later.points[0]).toEqual(points[1]);
  });

  it("keeps answering while they are down, says so, and recovers", async () => {
    fakes.down = true;
    await using admitter = await hostAdmitter(config, folder.path);
    expect((await admitter.send("GET", "/v1/rooms/sale")).status).toBe(503);
    expect((await admitter.send("POST", "/v1/rooms/sale/pause")).status).toBe(502);
    expect((await admitter.get("/v1/actions")).actions[0].problem).toContain("503");
    const checks = async () => (await admitter.get("/readyz")).checks;
    const local = { stateFile: true, actionLog: true, history: true, webhooks: true };
    expect(await checks()).toEqual({
      ...local,
      envoy: false,
      rooms: false,
      signals: false,
      sidecar: false,
    });
    fakes.down = false;
    await expect
      .poll(checks)
      .toEqual({ ...local, envoy: false, rooms: true, signals: true, sidecar: true });
    fakes.down = true;
    const lastSeen = { waiting: 7, reason: expect.stringContaining("answered 503") };
    expect(await admitter.get("/v1/rooms/sale")).toMatchObject(lastSeen);
  });

  it("works with none configured", async () => {
    await using admitter = await hostAdmitter({}, folder.path);
    expect((await admitter.report(reportingEnvoy("a").second({ browse: 9 }))).status).toBe(200);
    await expect.poll(async () => (await admitter.get("/v1/status")).latency.health).toBe("ok");
    expect(statusSchema.parse(await admitter.get("/v1/status")).rooms).toEqual([]);
    expect(await admitter.get("/v1/whoami")).toEqual({ name: "on-call", roles: ["operator"] });
    expect((await admitter.get("/openapi.json")).paths).toHaveProperty(["/v1/rooms/{room}/reset"]);
  });
});

it("shows a route against its normal time, also while it is overloaded", async () => {
  await using admitter = await hostAdmitter(config, folder.path);
  const envoy = reportingEnvoy("a");
  const after = async (latencyMs) => {
    await admitter.report(envoy.second({ browse: 40, latencyMs }));
    return admitter.get("/v1/status");
  };
  await expect.poll(async () => (await after(8)).routes).toHaveLength(1);
  await expect.poll(async () => (await after(2048)).latency.stretch).toBeGreaterThan(2);
  const { routes, latency } = await after(2048);
  expect(routes).toMatchObject([{ name: "other paths", normalMs: expect.closeTo(8, 0), cost: 1 }]);
  expect(latency.hasTarget).toBe(false);
});

describe("across a restart", () => {
  it("keeps what the law learned, overrides and the action log", async () => {
    const idle = async (admitter) => (await admitter.get("/v1/status")).routes[0]?.normalMs ?? 0;
    {
      await using admitter = await hostAdmitter(config, folder.path);
      await admitter.report(reportingEnvoy("a").second({ browse: 40 }));
      await expect.poll(() => idle(admitter)).toBeGreaterThan(9);
      const body = { admitPerSecond: 3, forSeconds: 3600 };
      await admitter.send("PUT", "/v1/rooms/sale/override", { body });
      await expect.poll(() => fakes.rate.admitPerSecond).toBe(3);
    }
    appendFileSync(join(folder.path, "admitter-actions.jsonl"), '{"format":1,"at":"20');
    {
      await using admitter = await hostAdmitter(config, folder.path);
      expect(await idle(admitter)).toBeGreaterThan(9);
      expect((await admitter.get("/v1/rooms/sale")).reason).toMatch(/^set by on-call until/);
      await admitter.send("DELETE", "/v1/rooms/sale/override");
    }
    await using admitter = await hostAdmitter(config, folder.path);
    const { actions } = await admitter.get("/v1/actions");
    expect(actions.map(({ action }) => action)).toEqual(["endOverride", "override"]);
  });

  it("sets a damaged state file aside, and refuses one from a newer release", async () => {
    const file = join(folder.path, "admitter-state.json");
    writeFileSync(file, '{"format":3}');
    await expect(hostAdmitter(config, folder.path)).rejects.toThrow("has format 3");
    writeFileSync(file, '{"format":1,"law');
    await using admitter = await hostAdmitter(config, folder.path);
    expect((await admitter.get("/v1/rooms/sale")).admitPerSecond).toBe(50);
    expect(existsSync(`${file}.damaged`)).toBe(true);
  });
});

it("says in /readyz that it cannot write its files, and loses no action meanwhile", async () => {
  await using admitter = await hostAdmitter(config, folder.path);
  const checks = async () => (await admitter.get("/readyz")).checks;
  await expect.poll(() => existsSync(join(folder.path, "admitter-state.json"))).toBe(true);
  // A folder in a file's place stops even root from writing it.
  const files = ["admitter-state.json.new", "admitter-actions.jsonl"].map((it) =>
    join(folder.path, it),
  );
  for (const file of files) {
    rmSync(file, { force: true });
    mkdirSync(file);
  }
  await expect.poll(checks).toMatchObject({ stateFile: false, actionLog: false });
  expect((await admitter.send("GET", "/readyz")).status).toBe(503);
  expect(await (await admitter.send("GET", "/metrics")).text()).toContain(
    'surgegate_check_ok{check="actionLog"} 0',
  );
  await admitter.send("POST", "/v1/rooms/sale/pause");

  for (const file of files) rmSync(file, { recursive: true });
  await expect.poll(checks).toMatchObject({ stateFile: true, actionLog: true });
  expect((await admitter.send("GET", "/readyz")).status).toBe(200);
  expect(JSON.parse(readFileSync(files[1], "utf8"))).toMatchObject({ action: "pause" });
});
