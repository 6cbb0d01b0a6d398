// The shop's CPU signal. It is in /metrics for a real Prometheus to scrape, and the shop answers
// the one query itself, so that the local stack needs no Prometheus.
import { Gauge, type Registry } from "@prometheus-io/client";
import type { Api } from "../../service/http/api.ts";
import type { Capacity } from "./capacity.ts";

export const CPU_QUERY = "shop_cpu_utilisation";
export const CPU_LIMIT = 0.65;

export function publishCpu(api: Api, metrics: Registry, capacity: Capacity): void {
  new Gauge({
    name: CPU_QUERY,
    help: "The share of the last few seconds that the shop spent working.",
    registers: [metrics],
    collect(): void {
      this.set(capacity.utilisation(performance.now()));
    },
  });

  api.on(["GET", "POST"], "/api/v1/query", async (c) => {
    const query = c.req.query("query") ?? (await c.req.parseBody()).query;
    const value = [Date.now() / 1000, String(capacity.utilisation(performance.now()))];
    const result = query === CPU_QUERY ? [{ metric: { __name__: CPU_QUERY }, value }] : [];
    return c.json({ status: "success", data: { resultType: "vector", result } });
  });
}
