import { join } from "node:path";
import type { ConfigInput } from "../../../contracts/config/config.ts";
import { freePort, urlOf } from "../../programs/ports.ts";
import { startKafka } from "../../stack/kafka.ts";
import { startMysql } from "../../stack/mysql.ts";
import { Part } from "../../stack/part.ts";
import { startPrometheus } from "../../stack/prometheus.ts";
import { type SentinelGroup, startSentinelGroup } from "../../stack/sentinel.ts";

export interface Stores {
  redis: SentinelGroup;
  parts: Record<"mysql" | "kafka" | "prometheus", Part>;
  prometheusUrl: string;
  brokers: string[];
  databaseUrl: string;
  config: Pick<ConfigInput, "redis" | "database" | "kafka">;
}

/** Starts Redis with Sentinel, MySQL, Kafka and Prometheus. Disposing of `running` stops them. */
export async function startStores(
  folder: string,
  shopUrl: string,
  onCrash: (message: string) => void,
  running: AsyncDisposableStack,
): Promise<Stores> {
  const place = async (name: string): Promise<{ dataDir: string; port: number }> => ({
    dataDir: join(folder, name),
    port: await freePort(),
  });
  const [mysql, kafka, prometheus] = [
    await place("mysql"),
    await place("kafka"),
    await place("prometheus"),
  ];
  const jobs = { shop: `${shopUrl}/metrics` };
  const parts = {
    mysql: new Part(() => startMysql(mysql), { onCrash }),
    kafka: new Part(() => startKafka(kafka), { onCrash }),
    prometheus: new Part(() => startPrometheus({ ...prometheus, jobs }), { onCrash }),
  };
  for (const part of Object.values(parts)) {
    running.defer(() => part.kill());
    await part.start();
  }
  const redis = await startSentinelGroup({ dataDir: join(folder, "redis"), onCrash });
  running.defer(() => redis.stop());

  const brokers = [`127.0.0.1:${kafka.port}`];
  const database = { url: `mysql://root@127.0.0.1:${mysql.port}/surgegate` };
  const config = { redis: redis.config, database, kafka: { brokers } };
  return {
    redis,
    parts,
    prometheusUrl: urlOf(prometheus.port),
    brokers,
    databaseUrl: database.url,
    config,
  };
}
