import { expect, it } from "vitest";
import { startAdmitter } from "../../admitter/index.ts";
import { startSidecar } from "../../budget/sidecar/index.ts";
import { freePort } from "../../tools/programs/ports.ts";
import { startLedger } from "../../budget/ledger/index.ts";
import { startReconcile } from "../../reconcile/index.ts";
import { hostService } from "../../service/host.ts";
import { createLogger } from "../../service/log.ts";
import { loadedConfig, scratchFolder, secrets, tokens } from "../support/fixtures.ts";
import { send } from "../support/http.ts";

const { all: _, ...tokenByRole } = tokens;
const callers = { ...tokenByRole, control: secrets.SURGEGATE_CONTROL_KEY };

/** Walks the service's own route table, and says which roles each route accepts. */
async function whoMayCall(start) {
  using folder = scratchFolder();
  const nowhere = `redis://127.0.0.1:${await freePort()}`;
  const loaded = loadedConfig({ redis: { url: nowhere }, reconcile: {} }, folder.path);
  let table;
  const service = await hostService(
    async (context) => {
      const started = await start(context);
      table = started.api.routes;
      return started;
    },
    {
      name: "walked",
      loaded: () => loaded,
      dataDir: folder.path,
      environment: secrets,
      log: createLogger("walked", "silent"),
    },
  );

  const lines: string[] = [];
  const uncapped = [];
  for (const route of new Set<string>(table.map(({ method, path }) => `${method} ${path}`))) {
    const [method, path] = route.split(" ");
    const target = path.replace(/:\w+(\{.*?\})?|\*/g, "1");
    const ask = (token, json?) =>
      send(service.url, target, { method, json, headers: { authorization: `Bearer ${token}` } });
    const getsIn = async (token) => ![401, 403].includes((await ask(token)).status);

    const roles = [];
    for (const [role, token] of Object.entries(callers)) if (await getsIn(token)) roles.push(role);
    lines.push(`${route}: ${(await getsIn("unknown")) ? "ANYONE" : roles.join(" ")}`);
    const takesBody = method === "POST" || method === "PUT";
    if (takesBody && (await ask(tokens.all, "x".repeat(70_000))).status !== 413)
      uncapped.push(route);
  }
  await service.stop();
  expect(uncapped).toEqual([]);
  return lines.toSorted();
}

it("the admitter lets in only the right roles", async () => {
  expect(await whoMayCall(startAdmitter)).toMatchInlineSnapshot(`
    [
      "DELETE /v1/rooms/:room/notice: operator",
      "DELETE /v1/rooms/:room/override: operator",
      "GET /: ANYONE",
      "GET /console/icon.svg: ANYONE",
      "GET /console/inter.woff2: ANYONE",
      "GET /console/main.css: ANYONE",
      "GET /console/main.js: ANYONE",
      "GET /sign-in/callback: ANYONE",
      "GET /v1/actions: viewer operator finance",
      "GET /v1/audit/cases/:id: finance",
      "GET /v1/audit/cases: finance",
      "GET /v1/audit/desk: finance",
      "GET /v1/audit/payout-lines: finance",
      "GET /v1/audit/payouts: finance",
      "GET /v1/audit/resolutions/:id: finance",
      "GET /v1/audit/resolutions: finance",
      "GET /v1/audit/runs/:id/payout-files/:name: finance",
      "GET /v1/audit/runs/:id/payout: finance",
      "GET /v1/audit/runs/:id/reports/:name: finance",
      "GET /v1/audit/runs/:id: finance",
      "GET /v1/audit/runs: finance",
      "GET /v1/history: viewer operator finance",
      "GET /v1/report.csv: viewer operator finance",
      "GET /v1/report.html: viewer operator finance",
      "GET /v1/report: viewer operator finance",
      "GET /v1/rooms/:room: viewer operator finance",
      "GET /v1/sign-in: ANYONE",
      "GET /v1/status: viewer operator finance",
      "GET /v1/whoami: checkout viewer operator finance",
      "POST /v1/actions: control",
      "POST /v1/alerts/test: operator",
      "POST /v1/audit/cases/:id/resolution: finance",
      "POST /v1/audit/resolutions/:id/approval: finance",
      "POST /v1/audit/resolutions/:id/rejection: finance",
      "POST /v1/audit/resolutions/preview: finance",
      "POST /v1/audit/resolutions: finance",
      "POST /v1/campaigns/:id/pause: operator",
      "POST /v1/campaigns/:id/releases: operator",
      "POST /v1/campaigns/:id/resume: operator",
      "POST /v1/reports: control",
      "POST /v1/rooms/:room/end: operator",
      "POST /v1/rooms/:room/invites: operator",
      "POST /v1/rooms/:room/pause: operator",
      "POST /v1/rooms/:room/reset: operator",
      "POST /v1/rooms/:room/resume: operator",
      "POST /v1/sign-in: ANYONE",
      "POST /v1/sign-out: ",
      "PUT /v1/rooms/:room/notice: operator",
      "PUT /v1/rooms/:room/override: operator",
    ]
  `);
});

it("the sidecar lets in only the right roles", async () => {
  expect(await whoMayCall(startSidecar)).toMatchInlineSnapshot(`
    [
      "GET /v1/campaigns/:id/rewards/:transactionSn: checkout operator finance",
      "GET /v1/campaigns/:id: checkout viewer operator finance control",
      "POST /v1/campaigns/:id/pause: operator",
      "POST /v1/campaigns/:id/quotes: checkout",
      "POST /v1/campaigns/:id/resume: operator",
      "POST /v1/campaigns/:id/rewards/:transactionSn/refunds: checkout",
      "POST /v1/campaigns/:id/rewards: checkout",
    ]
  `);
});

it("the ledger lets in only the right roles", async () => {
  expect(await whoMayCall(startLedger)).toMatchInlineSnapshot(`
    [
      "GET /v1/events: operator finance",
      "GET /v1/wallets/:userId: checkout operator finance",
      "POST /v1/campaigns/:id/activations: control",
      "POST /v1/campaigns/:id/lookups: control",
      "POST /v1/campaigns/:id/releases: operator",
    ]
  `);
});

it("the audit desk lets in only the right roles", async () => {
  expect(await whoMayCall(startReconcile)).toMatchInlineSnapshot(`
    [
      "GET /v1/*: finance",
      "GET /v1/cases/:id: finance",
      "GET /v1/cases: finance",
      "GET /v1/desk: finance",
      "GET /v1/payout-lines: finance",
      "GET /v1/payouts: finance",
      "GET /v1/resolutions/:id: finance",
      "GET /v1/resolutions: finance",
      "GET /v1/runs/:id/payout-files/:name: finance",
      "GET /v1/runs/:id/payout: finance",
      "GET /v1/runs/:id/reports/:name: finance",
      "GET /v1/runs/:id: finance",
      "GET /v1/runs: finance",
      "POST /v1/*: finance",
      "POST /v1/cases/:id/resolution: finance",
      "POST /v1/resolutions/:id/approval: ",
      "POST /v1/resolutions/:id/rejection: finance",
      "POST /v1/resolutions/preview: finance",
      "POST /v1/resolutions: finance",
    ]
  `);
});
