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
import type { LedgerEvent } from "./feed.ts";
import type { Publisher } from "./relay.ts";

type TextProducer = Producer<string, string, string, string>;

/** The client wraps each try's error in another, and only the innermost names the cause. */
function rootCause(error: unknown): unknown {
  const inner = error instanceof AggregateError ? error.errors.at(-1) : (error as Error).cause;
  return inner === undefined ? error : rootCause(inner);
}

/** A broker would make it with one replica, and "all acks" would then be one disk. */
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
  const { brokers, topic, tls, sasl } = config;
  const password = secrets.optional("SURGEGATE_KAFKA_PASSWORD");
  const client: BaseOptions = {
    clientId: "surgegate-ledger",
    bootstrapBrokers: brokers,
    // Fewer than 2 would mean for ever.
    retries: 3,
    retryDelay: 200,
    ...(tls && { tls: {} }),
    ...(sasl && { sasl: { ...sasl, password } }),
  };

  async function connect(): Promise<TextProducer> {
    await createIfMissing(client, topic);
    return new Producer({
      ...client,
      serializers: stringSerializers,
      // Implies acks from all in-sync replicas.
      idempotent: true,
      // Puts a key where Java's client would.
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
      // It cannot know which sequence numbers the broker took. Reusing one would drop an event.
      await close();
      throw new SurgegateError("kafka_failed", `Kafka: ${messageOf(rootCause(cause))}`, { cause });
    }
  }
  return { publish, close };
}
