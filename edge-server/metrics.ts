import { Counter, type Registry } from "@prometheus-io/client";
import type { EdgeStats } from "../contracts/messages/edge-stats.ts";
import type { Supervisor } from "./supervisor.ts";

/** The rooms' own metrics come from the admitter, as they do on Cloudflare. */
export function exportMetrics(
  metrics: Registry,
  supervisor: Supervisor,
  readStats: () => Promise<EdgeStats | undefined>,
): void {
  new Counter({
    name: "surgegate_edge_responses_total",
    help: "The self-hosted edge's responses, by status code.",
    labelNames: ["status"],
    registers: [metrics],
    async collect(): Promise<void> {
      const stats = await readStats();
      if (stats === undefined) return;
      this.reset();
      for (const [status, count] of Object.entries(stats.responses)) this.inc({ status }, count);
    },
  });
  new Counter({
    name: "surgegate_edge_untrusted_forwards_total",
    help: "Requests that named a visitor's address, from a peer that is not a trusted proxy.",
    registers: [metrics],
    async collect(): Promise<void> {
      const stats = await readStats();
      if (stats === undefined) return;
      this.reset();
      this.inc(stats.untrustedForwards);
    },
  });
  new Counter({
    name: "surgegate_edge_restarts_total",
    help: "How often workerd was started again after it had ended by itself.",
    registers: [metrics],
    collect(): void {
      this.reset();
      this.inc(supervisor.restarts());
    },
  });
}
