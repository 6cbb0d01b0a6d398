import { existsSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";
import { SurgegateError } from "../../contracts/errors.ts";
import { type Child, startChild } from "../programs/child.ts";
import { freePort } from "../programs/ports.ts";
import { cachedFolder, onPath } from "../programs/find.ts";

const VERSION = "4.2.0";
const CLUSTER_ID = "c3VyZ2VnYXRlLWxhYi0wMQ";

// Without a logger on its class path, the broker says nothing, not even that it has started.
const POM = `<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>surgegate</groupId><artifactId>kafka</artifactId><version>1</version>
  <dependencies>
    <dependency>
      <groupId>org.apache.kafka</groupId><artifactId>kafka_2.13</artifactId>
      <version>${VERSION}</version>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId><artifactId>slf4j-simple</artifactId><version>1.7.36</version>
    </dependency>
  </dependencies>
</project>`;

function needed(command: string): string {
  const file = onPath(command);
  if (file !== undefined) return file;
  const advice = '"apt install default-jre-headless maven" or "brew install openjdk maven"';
  throw new SurgegateError("program_missing", `Kafka needs Java 17 and Maven: ${advice}`);
}

async function fetchJars(folder: string): Promise<void> {
  const maven = needed("mvn");
  console.error(`Fetching Apache Kafka ${VERSION} from Maven Central.`);
  await writeFile(join(folder, "pom.xml"), POM);
  await execa({
    cwd: folder,
  })`${maven} --batch-mode --quiet dependency:copy-dependencies -DoutputDirectory=jars`;
}

function mutualTls({ ca, keyAndCert }: NonNullable<KafkaOptions["tls"]>): Record<string, string> {
  return {
    "listener.security.protocol.map": "SSL:SSL,CONTROLLER:PLAINTEXT",
    "inter.broker.listener.name": "SSL",
    "ssl.keystore.type": "PEM",
    "ssl.keystore.location": keyAndCert,
    "ssl.truststore.type": "PEM",
    "ssl.truststore.location": ca,
    "ssl.client.auth": "required",
  };
}

function properties({ dataDir, tls }: KafkaOptions, port: number, controllerPort: number): string {
  const protocol = tls ? "SSL" : "PLAINTEXT";
  const settings = {
    "process.roles": "broker,controller",
    "node.id": 1,
    "controller.quorum.voters": `1@127.0.0.1:${controllerPort}`,
    "controller.listener.names": "CONTROLLER",
    listeners: `${protocol}://127.0.0.1:${port},CONTROLLER://127.0.0.1:${controllerPort}`,
    "log.dirs": join(dataDir, "log"),
    "num.partitions": 3,
    // A killed broker cannot come back until its old session has run out.
    "broker.session.timeout.ms": 4000,
    "broker.heartbeat.interval.ms": 500,
    "group.initial.rebalance.delay.ms": 0,
    "offsets.topic.replication.factor": 1,
    "offsets.topic.num.partitions": 1,
    "transaction.state.log.replication.factor": 1,
    "transaction.state.log.min.isr": 1,
    ...(tls && mutualTls(tls)),
  };
  return Object.entries(settings)
    .map(([key, value]) => `${key}=${value}\n`)
    .join("");
}

export interface KafkaOptions {
  dataDir: string;
  port?: number;
  /** Paths of PEM files. With them, the broker demands a certificate from every client. */
  tls?: { ca: string; keyAndCert: string };
}

export interface RunningKafka extends Child {
  port: number;
  brokers: string[];
}

/** One broker on loopback. Started again on the same folder, it keeps its topics. */
export async function startKafka(options: KafkaOptions): Promise<RunningKafka> {
  const { dataDir } = options;
  const java = needed("java");
  const jars = join(await cachedFolder(`kafka-${VERSION}`, fetchJars), "jars/*");
  const jvm = ["-Xmx512m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp", jars];
  const port = await freePort(options.port);
  const file = join(dataDir, "kafka.properties");
  await mkdir(dataDir, { recursive: true });
  await writeFile(file, properties(options, port, await freePort()));
  if (!existsSync(join(dataDir, "log"))) {
    await execa(java, [...jvm, "kafka.tools.StorageTool", "format", "-t", CLUSTER_ID, "-c", file]);
  }

  const child = await startChild({
    name: "Kafka",
    file: java,
    args: [...jvm, "kafka.Kafka", file],
    isReady: { prints: "Kafka Server started" },
  });
  return { ...child, port, brokers: [`127.0.0.1:${port}`] };
}
