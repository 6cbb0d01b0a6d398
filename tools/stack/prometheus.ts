import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { stringify } from "yaml";
import { SurgegateError } from "../../contracts/errors.ts";
import { answersOk, type Child, startChild } from "../programs/child.ts";
import { freePort } from "../programs/ports.ts";
import { installedProgram } from "../programs/find.ts";

export interface PrometheusOptions {
  dataDir: string;
  port?: number;
  /** The URLs to scrape, by job. Each is scraped once a second. */
  jobs: Record<string, string>;
  /** More top-level keys for its config file. */
  config?: object;
}

function findPrometheus(): string {
  const file = installedProgram("SURGEGATE_PROMETHEUS", ["prometheus"]);
  if (file !== undefined) return file;
  throw new SurgegateError(
    "program_missing",
    'Prometheus is not installed. Run "apt-get install --no-install-recommends prometheus", ' +
      "or name its binary in SURGEGATE_PROMETHEUS.",
  );
}

export async function startPrometheus(
  options: PrometheusOptions,
): Promise<Child & { url: string }> {
  const { dataDir, jobs } = options;
  const scrapes = Object.entries(jobs).map(([job, url]) => {
    const { host, pathname } = new URL(url);
    return { job_name: job, metrics_path: pathname, static_configs: [{ targets: [host] }] };
  });
  const configFile = join(dataDir, "prometheus.yaml");
  await mkdir(dataDir, { recursive: true });
  await writeFile(
    configFile,
    stringify({ global: { scrape_interval: "1s" }, scrape_configs: scrapes, ...options.config }),
  );

  const address = `127.0.0.1:${await freePort(options.port)}`;
  const child = await startChild({
    name: "prometheus",
    file: findPrometheus(),
    args: [
      `--config.file=${configFile}`,
      `--storage.tsdb.path=${join(dataDir, "tsdb")}`,
      `--web.listen-address=${address}`,
    ],
    isReady: answersOk(`http://${address}/-/ready`),
  });
  return { ...child, url: `http://${address}` };
}
