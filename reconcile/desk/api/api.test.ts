import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { expect, it, onTestFinished } from "vitest";
import {
  caseDetailSchema,
  casePageSchema,
  runPageSchema,
  runSchema,
} from "../../../contracts/messages/reconcile.ts";
import { hostService } from "../../../service/host.ts";
import { createLogger } from "../../../service/log.ts";
import { secrets, tokens } from "../../../test/support/fixtures.ts";
import { apiOf, send } from "../../../test/support/http.ts";
import { startReconcile } from "../../index.ts";
import { DAY, reconcileFixture, sale } from "../../testing/fixture.ts";
import { reconcilePaths, takeRunLock } from "../../data-folder.ts";

const HOSTILE = "=1+1<script>";
const LONG = "00000000000000000001";

async function serveDesk() {
  const fixture = reconcileFixture({ at: "never" });
  fixture.platform([sale(LONG, 100), sale(HOSTILE, 200), sale(`${HOSTILE}2`, 5)]);
  fixture.journal([sale(LONG, 90), sale(HOSTILE, 201), sale(`${HOSTILE}2`, 5)], DAY);
  await fixture.run();
  const { loaded, dataDir } = fixture;
  const log = createLogger("test", "silent");
  const service = await hostService(startReconcile, {
    name: "reconcile",
    loaded,
    dataDir,
    environment: secrets,
    log,
  });
  onTestFinished(() => service.stop());
  const { url } = service;
  return { fixture, url, api: apiOf(url, tokens.finance) };
}

it("lets finance list, inspect and resolve cases, with a trail that only grows", async () => {
  const { fixture, url, api } = await serveDesk();
  const resolve = async (id, body) => {
    const answer = await api.post(`/v1/cases/${id}/resolution`, {
      decision: "pay",
      reason: "till is right",
      ...body,
    });
    return `${answer.status} ${answer.body.code ?? answer.body.status}`;
  };
  for (const path of [
    "/v1/cases",
    "/v1/cases/1",
    "/v1/runs",
    "/v1/runs/1",
    "/v1/runs/1/reports/cases.csv",
  ]) {
    expect([
      (await send(url, path)).status,
      (await apiOf(url, tokens.operator).get(path)).status,
    ]).toEqual([401, 403]);
  }
  expect((await apiOf(url, tokens.operator).post("/v1/cases/1/resolution", {})).status).toBe(403);

  expect(casePageSchema.parse(await api.get("/v1/cases?limit=1"))).toMatchObject({
    cases: [{ id: 1 }],
    total: 2,
    next: 1,
  });
  expect(await api.get("/v1/cases?after=1&class=amount_mismatch")).toMatchObject({
    cases: [{ subject: HOSTILE }],
    next: null,
  });
  expect(caseDetailSchema.parse(await api.get("/v1/cases/1")).evidence).toMatchObject([
    { side: "platform", file: "platform/1001.csv", line: 2, amount: 100, at: `${DAY} 12:00:00` },
    { side: "merchant", file: "pos/shop/1002.csv", line: 2, amount: 90 },
  ]);

  expect(await resolve(1, { reason: " " })).toBe("400 invalid_input");
  expect(await resolve(1, { amount: 9000 })).toBe("400 bad_decision");
  expect(await resolve(3, {})).toBe("404 unknown_case");
  {
    using _run = takeRunLock(reconcilePaths(fixture.dataDir));
    expect(await resolve(1, {})).toBe("409 run_in_progress");
  }
  const both = await Promise.all([resolve(1, { amount: 90 }), resolve(1, { amount: 90 })]);
  expect(both.sort()).toEqual(["200 resolved", "409 case_closed"]);
  expect(await resolve(2, { decision: "dismiss" })).toBe("200 resolved");

  await fixture.run();
  expect([fixture.paid(), await fixture.open()]).toEqual([[`'${HOSTILE}2 5`, `${LONG} 90`], []]);
  expect((await api.get("/v1/cases/1")).trail).toMatchObject([
    { actor: "run 1", action: "opened" },
    { actor: "accounts", action: "resolved", decision: "pay", amount: 90, reason: "till is right" },
    { actor: "run 2", action: "carried_out" },
  ]);
  using db = new DatabaseSync(join(fixture.dataDir, "reconcile/desk.sqlite"));
  expect(() => db.exec("DELETE FROM trail")).toThrow("append-only");
  expect(() => db.exec("UPDATE trail SET actor = 'nobody'")).toThrow("append-only");
});

it("serves runs, and reports in which a merchant's text stays text", async () => {
  const { url, api } = await serveDesk();
  expect(runPageSchema.parse(await api.get("/v1/runs"))).toMatchObject({
    runs: [{ id: 1, day: DAY }],
    next: null,
    lastError: null,
  });
  expect(runSchema.parse(await api.get("/v1/runs/1")).reports).toContain("campaign-costs.csv");

  const page = await api.get("/v1/runs/1/reports/report.html");
  expect([page.includes("=1+1&lt;script&gt;"), page.includes("<script")]).toEqual([true, false]);
  const rows = (await api.get("/v1/runs/1/reports/cases.csv")).trim().split("\n");
  expect(rows.map((row) => row.split(",")[2])).toEqual(["subject", `'${LONG}`, `'${HOSTILE}`]);
  expect(await api.get("/v1/runs/1/reports/..%2F..%2Fdesk.sqlite")).toMatchObject({ status: 400 });

  expect((await send(url, "/metrics")).body).toMatch(/^surgegate_reconcile_open_cases 2$/m);
  expect(Object.keys((await send(url, "/openapi.json")).body.paths)).toContain(
    "/v1/cases/{id}/resolution",
  );
});
