import { createServer } from "node:http";
import { execa } from "execa";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { startPrometheus } from "../../tools/stack/prometheus.ts";
import { bind } from "../../service/http/listen.ts";
import { scratchFolder } from "../../test/support/fixtures.ts";
import { hostAdmitter, startFakeServices } from "../testing/fake-services.ts";
import { reportingEnvoy } from "../testing/reports.ts";
import { readAt } from "../testing/signals.ts";

const startMs = Date.now();
const exported = { cpu: 0.71, flakyIsUp: true };

/** Counters grow at the rate given. Samples bear their own time, so that rates come out exact. */
function exposition() {
  const nowMs = Date.now();
  const gauge = (series, value) => `${series} ${value} ${nowMs}`;
  const counter = (series, rate) => gauge(series, (rate * (nowMs - startMs)) / 1000);
  const container = (pod, name) => `namespace="shop",pod="${pod}",container="${name}"`;
  const limit = (pod, resource) =>
    `kube_pod_container_resource_limits{${container(pod, "app")},resource="${resource}"}`;
  return {
    "/tidb": [counter("process_cpu_seconds_total", 5.6), gauge("tidb_server_maxprocs", 8)],
    "/other": [
      counter("process_cpu_seconds_total", 30),
      counter('node_disk_io_time_weighted_seconds_total{device="nvme0n1"}', 3),
      counter('node_disk_io_time_weighted_seconds_total{device="sda"}', 40),
      counter('tikv_thread_cpu_seconds_total{name="grpc_server_0",tid="1"}', 0.9),
      counter('tikv_thread_cpu_seconds_total{name="grpc_server_1",tid="2"}', 0.3),
      counter('tikv_thread_cpu_seconds_total{name="raftstore_0",tid="3"}', 1),
      counter('tikv_thread_cpu_seconds_total{name="grpc_global_tim",tid="4"}', 0),
      counter(`container_cpu_usage_seconds_total{${container("api-1", "app")},cpu="cpu00"}`, 0.8),
      counter(`container_cpu_usage_seconds_total{${container("api-1", "app")},cpu="cpu01"}`, 0.7),
      counter(`container_cpu_usage_seconds_total{${container("api-2", "app")}}`, 0.5),
      counter(`container_cpu_usage_seconds_total{${container("api-1", "")}}`, 1.6),
      counter(`container_cpu_usage_seconds_total{${container("api-1", "unlimited")}}`, 0.1),
      ...["api-1", "api-2", "api-pending"].map((pod) => gauge(limit(pod, "cpu"), 2)),
      gauge(limit("api-1", "memory"), 1e9),
      gauge("db_cpu", exported.cpu),
      `frozen_cpu 0.1 ${startMs}`,
    ],
    "/flaky": exported.flakyIsUp ? ["flaky_cpu 0.9"] : undefined,
  };
}

const exporter = createServer((request, response) => {
  const lines = exposition()[request.url];
  response.writeHead(lines ? 200 : 500, { "content-type": "text/plain; version=0.0.4" });
  response.end(`${lines?.join("\n")}\n`);
});
const folder = scratchFolder();
let prometheus;

const read = (signal) => readAt(prometheus.url, signal);

beforeAll(async () => {
  const url = `http://127.0.0.1:${await bind(exporter, { host: "127.0.0.1", port: 0 })}`;
  const jobs = { tidb: `${url}/tidb`, other: `${url}/other`, flaky: `${url}/flaky` };
  // A selector with store="far" is also sent to a remote store, which always answers 500.
  const far = { url: `${url}/down`, read_recent: true, required_matchers: { store: "far" } };
  const config = { remote_read: [far] };
  prometheus = await startPrometheus({ dataDir: folder.path, jobs, config });
});

afterAll(async () => {
  await prometheus?.stop();
  exporter.close();
  folder.remove();
});

describe("answers of a real Prometheus", () => {
  it.each([
    [{ query: "db_cpu" }, { health: "ok", value: 0.71 }],
    [{ query: "scalar(db_cpu) / 2" }, { health: "ok", value: 0.355 }],
    [{ query: "no_such_metric" }, { health: "empty", value: null }],
    [{ query: "db_cpu * 0 / 0" }, { health: "notANumber", value: null }],
    [{ query: "db_cpu / 0" }, { health: "notANumber", value: null }],
    [{ query: "-db_cpu" }, { health: "notANumber", value: null }],
    [{ query: "up" }, { health: "manySeries", value: null }],
    [{ query: "db_cpu[1m]" }, { health: "failed", problem: expect.stringContaining("matrix") }],
    [{ query: "max(db_cpu" }, { health: "failed", problem: expect.stringContaining("parse") }],
  ])("reads %j as %j", async (signal, answer) => {
    await expect.poll(() => read(signal)).toMatchObject(answer);
  });

  it("takes no value from a max() that lacks a store", async () => {
    const query = 'max(db_cpu or db_cpu{store="far"})';
    const url = `${prometheus.url}/api/v1/query?query=${encodeURIComponent(query)}`;
    await expect
      .poll(async () => (await fetch(url)).json())
      .toMatchObject({
        status: "success",
        data: { result: [{ value: [expect.any(Number), "0.71"] }] },
      });
    expect(await read({ query })).toMatchObject({ health: "partial", value: null });
  });

  it("does not take an old sample for the present", async () => {
    await expect
      .poll(() => read({ query: "frozen_cpu", maxAge: "1h" }))
      .toMatchObject({ value: 0.1 });
    // From version 2.43 Prometheus leaves the sample out itself.
    const health = async () => (await read({ query: "frozen_cpu", maxAge: "2s" })).health;
    await expect.poll(health).toMatch(/stale|empty/);
  });

  // rate() sees only the part of its minute that has passed, as does this measure of that part.
  const partOfMinute = 'max(rate(process_cpu_seconds_total{job="other"}[1m])) / 30';

  it.each([
    [{ preset: "tidb-cpu" }, 0.7],
    [{ preset: "tikv-disk-queue", labels: { device: "nvme\\d.*" } }, 3],
    [{ preset: "tikv-grpc-pool" }, 0.6],
    [{ preset: "kubernetes-pod-cpu", labels: { namespace: "shop", pod: "api-.*" } }, 0.5],
  ])("gives %j as %d", async (signal, expected) => {
    const relative = async () => {
      const [answer, part] = await Promise.all([read(signal), read({ query: partOfMinute })]);
      return answer.value / part.value / expected;
    };
    await expect.poll(relative).toBeCloseTo(1, 1);
  });
});

it("keeps the rate down when an overloaded database stops being scraped", async () => {
  await using fakes = await startFakeServices();
  const signals = [{ name: "db-cpu", prometheus: prometheus.url, query: "flaky_cpu", limit: 0.65 }];
  const config = { edge: { url: fakes.url }, rooms: { sale: {} }, targets: { signals } };
  await using admitter = await hostAdmitter(config, folder.path);
  const envoy = reportingEnvoy("a");
  const status = async () => {
    await admitter.report(envoy.second({ browse: 200 }));
    return admitter.get("/v1/status");
  };
  const over = { admitPerSecond: 0.2, reason: "db-cpu is 90%, over 65%" };
  await expect.poll(status).toMatchObject({ decision: over });

  exported.flakyIsUp = false;
  await expect.poll(status).toMatchObject({
    decision: { admitPerSecond: 0.2, cause: "signalLost", signal: "db-cpu" },
    signals: [{ health: "empty", value: null, lastGoodAt: expect.any(String) }],
  });

  const metrics = await (await fetch(`${admitter.url}/metrics`)).text();
  expect(metrics).toContain('surgegate_signal_up{signal="db-cpu"} 0');
  expect(metrics).not.toContain("surgegate_signal_value{");
  const check = await execa("promtool", ["check", "metrics"], { input: metrics, reject: false });
  expect(check.stderr).toBe("");
});
