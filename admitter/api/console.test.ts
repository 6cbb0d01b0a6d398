import { createServer } from "node:http";
import { describe, expect, it } from "vitest";
import { DESK_ROUTES } from "../../service/desk-routes.ts";
import { bind } from "../../service/http/listen.ts";
import { scratchFolder, secrets, tokens } from "../../test/support/fixtures.ts";
import { hostAdmitter } from "../testing/fake-services.ts";
import { startDesk } from "../../test/console/support/desk.ts";

const finance = { token: tokens.finance };
const dismissal = { decision: "dismiss", reason: "booked by hand" };

async function outcomeOf(answer) {
  const response = await answer;
  return [response.status, (await response.json()).code];
}

describe("the page", () => {
  it("is served without a token, and may load nothing from elsewhere", async () => {
    using folder = scratchFolder();
    await using admitter = await hostAdmitter({}, folder.path);
    const page = await fetch(admitter.url);
    const policy = page.headers.get("content-security-policy");
    expect(policy).toContain("default-src 'none'");
    expect(policy).not.toMatch(/unsafe|http|data:|\*/);

    const paths = [...(await page.text()).matchAll(/(?:src|href)="(.+?)"/g)].map(([, at]) => at);
    const files = await Promise.all(paths.map((path) => fetch(new URL(path, admitter.url))));
    expect(files.map(({ status }) => status)).toEqual([200, 200, 200]);

    const headers = { "if-none-match": page.headers.get("etag") };
    expect((await fetch(admitter.url, { headers })).status).toBe(304);
  });
});

describe("the proxy to the audit desk", () => {
  it("passes on the desk's answers and its refusals", async () => {
    const { admitter } = await startDesk();
    const cases = await admitter.send("GET", "/v1/audit/cases?status=all", finance);
    expect(await cases.json()).toEqual({ cases: [], total: 0, next: null });
    expect(cases.headers.get("content-security-policy")).toContain("sandbox");

    const resolve = { ...finance, body: dismissal };
    const resolved = admitter.send("POST", "/v1/audit/cases/7/resolution", resolve);
    expect(await outcomeOf(resolved)).toEqual([404, "unknown_case"]);
  });

  it("refuses every role but finance without asking the desk", async () => {
    const { admitter, stopDesk } = await startDesk();
    await stopDesk();
    const choice = { decision: "dismiss", cases: [1] };
    const bodies = {
      resolveCase: dismissal,
      preview: choice,
      resolve: { ...choice, ...dismissal, version: "1.a", requestId: "0123456789abcdef" },
      reject: { reason: "no" },
    };
    const queries = { payout: "?merchant=shop&currency=JPY", payoutLines: "?search=a" };

    const others = [tokens.operator, tokens.viewer, tokens.checkout, secrets.SURGEGATE_CONTROL_KEY];
    for (const [name, route] of Object.entries(DESK_ROUTES)) {
      const path =
        route.path.replace("/v1", "/v1/audit").replace(/{\w+}/g, "1") + (queries[name] ?? "");
      const ask = (token) =>
        admitter.send(route.method.toUpperCase(), path, { token, body: bodies[name] });
      for (const token of others) expect((await ask(token)).status, path).toBe(403);
      expect((await ask("unknown")).status, path).toBe(401);
      expect(await outcomeOf(ask(tokens.finance)), path).toEqual([502, "desk_unreachable"]);
    }
  });

  it.each(["cases/x", "cases?status=some", "runs/1/reports/..%2F..%2Fmetrics"])(
    "refuses the bad input %s",
    async (path) => {
      const { admitter } = await startDesk();
      const answer = admitter.send("GET", `/v1/audit/${path}`, finance);
      expect(await outcomeOf(answer)).toEqual([400, "invalid_input"]);
    },
  );

  it("sends the caller's token, and says so when the desk has other tokens", async () => {
    const { admitter } = await startDesk({ ...secrets, SURGEGATE_TOKENS: "" });
    const answer = admitter.send("GET", "/v1/audit/runs", finance);
    expect(await outcomeOf(answer)).toEqual([502, "desk_refused_token"]);
  });

  it("does not call the desk unreachable when it may have recorded a decision", async () => {
    using folder = scratchFolder();
    await using silent = createServer((request) => request.destroy());
    const url = `http://127.0.0.1:${await bind(silent, { host: "127.0.0.1", port: 0 })}`;
    await using admitter = await hostAdmitter({ reconcile: { url } }, folder.path);
    const answer = admitter.send("POST", "/v1/audit/cases/1/resolution", {
      ...finance,
      body: dismissal,
    });
    expect(await outcomeOf(answer)).toEqual([504, "outcome_unknown"]);
  });

  it("follows a config that no longer names a desk", async () => {
    const { admitter } = await startDesk();
    admitter.reconfigure({});
    const answer = admitter.send("GET", "/v1/audit/runs", finance);
    expect(await outcomeOf(answer)).toEqual([404, "no_reconciliation"]);
  });
});
