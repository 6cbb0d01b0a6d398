import {
  Admin,
  type BaseOptions,
  compatibilityPartitioner,
  Producer,
  stringSerializers,
} from "@platformatic/kafka";
import type { KafkaConfig } from "../../../contracts/config/stores.ts";
import { messageOf, SurgegateError } from "../../../contracts/errors.ts";
import type { Secrets } from "../../../service/secrets.ts";
import { storeTls } from "../../../service/stores/tls.ts";
import type { LedgerEvent } from "./feed.ts";
import type { Publisher } from "./relay.ts";

type TextProducer = Producer<string, string, string, string>;

/** The Kafka client wraps the error of each retry, and only the innermost one names the cause. */
function rootCause(error: unknown): unknown {
  const inner = error instanceof AggregateError ? error.errors.at(-1) : (error as Error).cause;
  return inner === undefined ? error : rootCause(inner);
}

/** A topic that the broker creates by itself has one replica, so "all acks" would mean one disk. */
async function createIfMissing(client: BaseOptions, topic: string): Promise<void> {
  const admin = new Admin({ ...client });
  try {
    if ((await admin.listTopics()).includes(topic)) return;
    const replicas = Math.min(3, (await admin.metadata({ topics: [] })).brokers.size);
    const configs = [{ name: "min.insync.replicas", value: replicas === 3 ? "2" : "1" }];
    await admin.createTopics({ topics: [topic], replicas, configs });
  } finally {
    await admin.close();
  }
}

export function kafkaPublisher(config: KafkaConfig, secrets: Secrets): Publisher {
  const { brokers, topic, sasl } = config;
  const tls = storeTls("KAFKA", secrets, config.tls);
  const password = secrets.optional("SURGEGATE_KAFKA_PASSWORD");
  const client: BaseOptions = {
    clientId: "surgegate-ledger",
    bootstrapBrokers: brokers,
    // The client treats a value below 2 as retrying for ever.
    retries: 3,
    retryDelay: 200,
    ...(tls && { tls }),
    ...(sasl && { sasl: { ...sasl, password } }),
  };

  async function connect(): Promise<TextProducer> {
    await createIfMissing(client, topic);
    return new Producer({
      ...client,
      serializers: stringSerializers,
      // This also requires acknowledgements from all in-sync replicas.
      idempotent: true,
      // This sends a key to the same partition as Kafka's Java client would.
      partitioner: compatibilityPartitioner,
    });
  }

  let producer: TextProducer | undefined;
  async function close(): Promise<void> {
    const closing = producer;
    producer = undefined;
    await closing?.close(true);
  }

  async function publish(events: LedgerEvent[]): Promise<void> {
    const messages = events.map((event) => ({
      topic,
      key: event.user_id ?? event.campaign_id ?? "",
      value: JSON.stringify(event),
      headers: { type: event.type },
    }));
    try {
      producer ??= await connect();
      await producer.send({ messages });
    } catch (cause) {
      // After a failure the producer cannot know which sequence numbers the broker accepted.
      // Reusing one would drop an event, so the next call starts a new producer.
      await close();
      throw new SurgegateError("kafka_failed", `Kafka: ${messageOf(rootCause(cause))}`, { cause });
    }
  }
  return { publish, close };
}
