// A real Prometheus scrapes the real stack with the shipped config, and is asked the shipped queries.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { afterAll, beforeAll, describe, expect, it, vi } from "vitest";
import { parse, stringify } from "yaml";
import { answersOk, startChild } from "../../tools/programs/child.ts";
import { freePort } from "../../tools/programs/ports.ts";
import { send } from "../../test/support/http.ts";
import { saleRoutes, startTestStack } from "../../test/support/stack.ts";
import { alerts, dashboard, monitoringFile, scrapeConfig } from "../testing/monitoring.ts";

const WAIT_OPTIONS = { timeout: 120_000, interval: 200 };
const SERVICES = ["admitter", "sidecar", "ledger", "reconcile"];

const started = new AsyncDisposableStack();
afterAll(() => started.disposeAsync());
let stack;
let urls;
let prometheus;
let purchases = 0;

async function startPrometheus() {
  const config = structuredClone(scrapeConfig);
  config.global = { scrape_interval: "1s", evaluation_interval: "1s" };
  config.rule_files = config.rule_files.map(monitoringFile);
  for (const job of config.scrape_configs) {
    const { host } = new URL(urls[job.job_name.replace("surgegate-", "")]);
    job.static_configs = [{ targets: [host] }];
  }
  const file = join(stack.dataDir, "prometheus.yaml");
  writeFileSync(file, stringify(config));
  writeFileSync(join(stack.dataDir, "surgegate-token"), stack.secrets.token);

  const address = `127.0.0.1:${await freePort()}`;
  const storage = `--storage.tsdb.path=${join(stack.dataDir, "prometheus")}`;
  const child = await startChild({
    name: "Prometheus",
    file: "prometheus",
    args: [`--config.file=${file}`, storage, `--web.listen-address=${address}`],
    isReady: answersOk(`http://${address}/-/ready`),
  });
  started.defer(() => child.stop());
  return `http://${address}`;
}

async function query(expr) {
  const filledIn = expr.replaceAll("$__rate_interval", "1m").replaceAll(/\$(room|campaign)/g, ".+");
  const { body } = await send(prometheus, `/api/v1/query?query=${encodeURIComponent(filledIn)}`);
  if (body.status !== "success") throw new Error(`${expr}: ${body.error}`);
  return body.data.result;
}

async function reward() {
  const purchase = { transactionSn: `sale-${purchases++}`, userId: "someone", amount: 1000 };
  return (await stack.sidecar.post("/v1/campaigns/giveaway/rewards", purchase)).body.outcome;
}

/** One visitor waits, is let in, browses and is rewarded. */
async function visit() {
  const { ticket } = await stack.visitors.join();
  const pass = await vi.waitUntil(() => stack.visitors.enter("/sale/", ticket), WAIT_OPTIONS);
  for (let page = 0; page < 15; page++) {
    await send(stack.urls.edge, "/sale/", { headers: { "Surgegate-Pass": pass } });
  }
  await reward();
}

/** Asks until each query has given a series with the labels that it needs. */
async function expectAnswers(queries, between) {
  const unanswered = new Set(queries);
  const ask = async () => {
    await between();
    for (const each of unanswered) {
      const [series] = await query(each.expr);
      if (series && each.labels.every((label) => label in series.metric)) unanswered.delete(each);
    }
    return [...unanswered];
  };
  await expect.poll(ask).toEqual([]);
}

const found = (text, pattern) => [...new Set<string>(text.match(pattern))];

beforeAll(async () => {
  stack = started.use(
    await startTestStack({
      routes: saleRoutes,
      rooms: { sale: { campaign: "giveaway", admitPerSecond: { fixed: 20 } } },
      campaigns: { giveaway: { currency: "JPY", budget: 1_000_000_000, cashback: "20%" } },
      reconcile: { at: "never" },
    }),
  );
  const { admin } = parse(readFileSync(join(stack.dataDir, "envoy/envoy.yaml"), "utf8"));
  urls = { ...stack.urls, envoy: `http://127.0.0.1:${admin.address.socket_address.port_value}` };
  prometheus = await startPrometheus();
  await visit();
});

describe("on the running stack", () => {
  it.for(SERVICES)("the %s's metrics pass promtool", async (service) => {
    const { body } = await send(urls[service], "/metrics");
    expect(body).toContain("surgegate_");
    const { all } = await execa({ input: body, all: true })`promtool check metrics`;
    expect(all).toBe("");
  });

  it("the filter's metrics pass promtool, but for the help that Envoy never writes", async () => {
    const { body } = await send(urls.envoy, "/stats/prometheus?filter=surgegate_filter");
    expect(body).toContain("surgegate_filter_allowed_total");
    const { stderr } = await execa({ input: body, reject: false })`promtool check metrics`;
    expect(stderr.split("\n").filter((line) => !line.endsWith("no help text"))).toEqual([]);
  });

  it("every query of the dashboard has an answer, with the labels of its legend", async () => {
    const panels = dashboard.panels.flatMap(({ targets = [] }) => targets);
    const variables = dashboard.templating.list.filter(({ type }) => type === "query");
    const queries = [
      ...panels.map((it) => ({ expr: it.expr, labels: found(it.legendFormat, /(?<=\{\{)\w+/g) })),
      ...variables
        .map((it) => found(it.query, /\w+/g))
        .map(([, expr, label]) => ({ expr, labels: [label] })),
    ];
    expect(queries.length).toBeGreaterThan(30);
    await expectAnswers(queries, visit);
  });

  it("every series that an alert selects exists, and a dead Redis sets its alerts off", async () => {
    const queries = alerts.flatMap(({ expr, annotations }) => {
      const labels = found(annotations.summary, /(?<=\$labels\.)\w+/g);
      const selectors = found(expr, /\b(up|surgegate_\w+|envoy_\w+)\b(\{.*?\})?/g);
      expect(selectors, expr).not.toEqual([]);
      return selectors.map((selector) => ({ expr: `last_over_time(${selector}[10m])`, labels }));
    });
    await stack.parts.redis.stop();
    await expectAnswers(queries, reward);

    const raised = async () => {
      await reward();
      return (await query("ALERTS")).map(({ metric }) => metric.alertname);
    };
    const expected = ["SurgegateLedgerStalled", "SurgegateRewardsPending"];
    await expect.poll(raised).toEqual(expect.arrayContaining(expected));
  });
});
