// Ready-made Prometheus queries. docs/guides/tuning.md names the source of each metric.

export interface SignalPreset {
  /** `match` is a list of label matchers, or empty. */
  query: (match: string) => string;
  unit: "ratio" | "number";
  limit: number;
  /** Labels that would narrow it, if without any it would measure other machines too. */
  needsLabels?: string;
}

const series = (metric: string, ...matchers: string[]): string =>
  `${metric}{${matchers.filter((matcher) => matcher !== "").join(",")}}`;

export const PRESET_NAMES = [
  "tidb-cpu",
  "tikv-disk-queue",
  "tikv-grpc-pool",
  "kubernetes-pod-cpu",
] as const;

export const SIGNAL_PRESETS: Record<(typeof PRESET_NAMES)[number], SignalPreset> = {
  // The busiest TiDB server, as a part of the cores that it may use.
  "tidb-cpu": {
    query: (match) =>
      `max(rate(${series("process_cpu_seconds_total", match)}[1m])` +
      ` / ${series("tidb_server_maxprocs", match)})`,
    unit: "ratio",
    limit: 0.65,
  },
  // The mean number of requests queued at the busiest disk: iostat's aqu-sz.
  "tikv-disk-queue": {
    query: (match) => `max(rate(${series("node_disk_io_time_weighted_seconds_total", match)}[1m]))`,
    unit: "number",
    limit: 8,
    needsLabels: '{ instance: "tikv-.*" }',
  },
  // How busy the gRPC threads of the busiest TiKV store are. TiKV's dashboard sums "grpc.*", but in a
  // mean gRPC's idle timer threads would hide a full pool.
  "tikv-grpc-pool": {
    query: (match) =>
      "max(avg by (instance) " +
      `(rate(${series("tikv_thread_cpu_seconds_total", 'name=~"grpc_server.*"', match)}[1m])))`,
    unit: "ratio",
    limit: 0.8,
  },
  // The pods' CPU, as a part of their limits. Containers without a limit are left out.
  "kubernetes-pod-cpu": {
    query: (match) => {
      const byContainer = "max by (namespace, pod, container)";
      const usage = series("container_cpu_usage_seconds_total", 'container!=""', match);
      const limit = series("kube_pod_container_resource_limits", 'resource="cpu"', match);
      // cAdvisor may give a series for each core. The max drops a second scrape of one container.
      const used = `${byContainer} (sum without (cpu) (rate(${usage}[1m])))`;
      const allowed = `${byContainer} (${limit})`;
      return `sum(${used} and ${allowed}) / sum(${allowed} and ${used})`;
    },
    unit: "ratio",
    limit: 0.65,
    needsLabels: '{ namespace: shop, pod: "checkout-.*" }',
  },
};
