import { expect, it } from "vitest";
import { targetsSchema } from "./targets.ts";

const prometheus = "http://127.0.0.1:9090";
const parse = (...signals) =>
  targetsSchema.safeParse({ signals: signals.map((it) => ({ name: "db", prometheus, ...it })) });

it.each([
  [{ query: "cpu", limit: 0.65 }, 0.65, "ratio"],
  [{ query: "cpu", limit: "65%" }, 0.65, "ratio"],
  [{ query: "cpu", limit: "150 %" }, 1.5, "ratio"],
  [{ query: "cpu_percent", limit: 65, unit: "number" }, 65, "number"],
  [{ query: "queue_length", limit: "10_000" }, 10_000, "number"],
  [{ preset: "tidb-cpu" }, 0.65, "ratio"],
  [{ preset: "tikv-disk-queue", labels: { job: "tikv" }, limit: 20 }, 20, "number"],
])("reads %j", (signal, limit, unit) => {
  expect(parse(signal).data.signals[0]).toMatchObject({ limit, unit });
});

it.each([
  [{ query: "node_cpu", limit: 65 }, "limit", "65 would mean 6500%; write 65%"],
  [{ name: "tidb-CPU", query: "x", limit: 65 }, "limit", "write 65%"],
  [{ preset: "tikv-grpc-pool", limit: 80 }, "limit", "write 80%"],
  [{ query: "x" }, "limit", "needs a limit"],
  [{ query: "x", limit: "0%" }, "limit", "above 0"],
  [{ query: "x", limit: "high" }, "limit", "such as 0.65 or 65%"],
  [{ limit: 1 }, "query", "a query or a preset"],
  [{ query: "x", preset: "tidb-cpu" }, "preset", "not both"],
  [{ query: "x", limit: 1, labels: { job: "db" } }, "labels", "only a preset"],
  [{ preset: "kubernetes-pod-cpu" }, "labels", "narrow it"],
  [{ query: "x", limit: 1, prometheus: "http://me:secret@db" }, "prometheus", "password"],
])("refuses %j", (signal, key, message) => {
  expect(parse(signal).error.issues).toMatchObject([
    { path: ["signals", 0, key], message: expect.stringContaining(message) },
  ]);
});

it.each([
  ["Authorization", "Basic eDp5", "use the secret"],
  ["X-Scope-OrgID", "a\nb", "one line"],
])("refuses the header %s: %j", (header, value, message) => {
  expect(parse({ query: "x", limit: 1, headers: { [header]: value } }).error.issues).toMatchObject([
    { path: ["signals", 0, "headers", header], message: expect.stringContaining(message) },
  ]);
});

it("refuses two signals of one name", () => {
  const { issues } = parse({ preset: "tidb-cpu" }, { query: "x", limit: 1 }).error;
  expect(issues).toMatchObject([{ path: ["signals", 1, "name"] }]);
});

it("keeps a label's pattern inside its quotes", () => {
  const [{ query }] = parse({ preset: "tikv-disk-queue", labels: { device: 'a"}\\d' } }).data
    .signals;
  expect(query).toContain(String.raw`{device=~"a\"}\\d"}`);
});
