// Fakes of a room, the sidecar and Prometheus, which can be made to fail. The admitter is tested
// against the real ones in test/ and in prometheus.integration.test.ts.
import { createServer } from "node:http";
import { getRequestListener } from "@hono/node-server";
import { Hono } from "hono";
import { roomCommandSchema, roomRateSchema } from "../../contracts/messages/room.ts";
import { hostService } from "../../service/host.ts";
import { bind } from "../../service/http/listen.ts";
import { createLogger } from "../../service/log.ts";
import { loadedConfig, secrets, tokens } from "../../test/support/fixtures.ts";
import { startAdmitter } from "../index.ts";

export async function startFakeServices() {
  const fakes = {
    down: false,
    rate: undefined,
    room: { state: "queueing", waiting: 7, notice: null },
    crowded: {},
    campaignStatus: "open",
    cpu: "0.1",
  };
  const report = () => ({
    ...fakes.room,
    totals: { joined: 7, admitted: 0, lapsed: 0, walkedIn: 0 },
    active: null,
    waitSeconds: null,
    admitPerSecond: fakes.rate?.admitPerSecond ?? 0,
    campaignClosed: fakes.rate?.campaignClosed ?? false,
    nowMs: Date.now() + 60_000,
    configVersion: "edge-1",
    keyFingerprints: ["k1:00000000"],
  });
  const app = new Hono();
  app.use(async (c, next) => {
    const isOurs = c.req.header("authorization") === `Bearer ${secrets.SURGEGATE_CONTROL_KEY}`;
    if (fakes.down) return c.text("<h1>down</h1>", 503);
    // The control key goes to our own parts, and never to Prometheus.
    return isOurs === c.req.path.startsWith("/api/") ? c.text("", 401) : next();
  });
  app.post("/.surgegate/control/rooms/sale/rate", async (c) => {
    fakes.rate = roomRateSchema.parse(await c.req.json());
    return c.json(report());
  });
  app.post("/.surgegate/control/rooms/crowded/rate", (c) =>
    c.json({ ...report(), waiting: 100_000, ...fakes.crowded }),
  );
  app.post("/.surgegate/control/rooms/sale/commands", async (c) => {
    const command = roomCommandSchema.parse(await c.req.json());
    const effects = {
      pause: { state: "paused" },
      resume: { state: "queueing" },
      end: { state: "ended", endedBy: "operator", endMessage: command.message },
      reset: { waiting: 0 },
      notice: { notice: command.text },
    };
    Object.assign(fakes.room, effects[command.action]);
    return c.json(report());
  });
  app.get("/v1/campaigns/giveaway", (c) =>
    c.json({
      status: fakes.campaignStatus,
      currency: "JPY",
      budget: 1000,
      granted: 400,
      stranded: 0,
      remaining: 600,
      burnPerSecond: 0,
      exhaustsAt: null,
    }),
  );
  app.get("/api/v1/query", (c) =>
    c.json({ data: { resultType: "vector", result: [{ value: [Date.now() / 1000, fakes.cpu] }] } }),
  );
  const answer = getRequestListener(app.fetch);
  const server = createServer((request, response) => void answer(request, response));
  const url = `http://127.0.0.1:${await bind(server, { host: "127.0.0.1", port: 0 })}`;
  const close = async () => server.close().closeAllConnections();
  return Object.assign(fakes, { url, [Symbol.asyncDispose]: close });
}

export async function hostAdmitter(input, dataDir, environment = secrets) {
  let loaded = loadedConfig(input);
  const running = await hostService(startAdmitter, {
    name: "admitter",
    loaded: () => loaded,
    dataDir,
    environment,
    log: createLogger("admitter", "silent"),
  });
  const send = (method, path, { token = tokens.operator, body } = {}) =>
    fetch(running.url + path, {
      method,
      headers: { authorization: `Bearer ${token}`, "content-type": "application/json" },
      ...(body && { body: JSON.stringify(body) }),
    });
  return {
    url: running.url,
    send,
    get: async (path) => (await send("GET", path)).json(),
    report: (body) => send("POST", "/v1/reports", { token: secrets.SURGEGATE_CONTROL_KEY, body }),
    reconfigure: (changed) => (loaded = loadedConfig(changed)),
    [Symbol.asyncDispose]: () => running.stop(),
  };
}
