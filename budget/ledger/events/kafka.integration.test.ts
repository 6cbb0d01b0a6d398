import type { Readable } from "node:stream";
import { Consumer, stringDeserializers } from "@platformatic/kafka";
import { afterAll, beforeAll, expect, it } from "vitest";
import { startKafka } from "../../../tools/stack/kafka.ts";
import { call, startBudget } from "../../../test/support/budget.ts";
import { scratchFolder } from "../../../test/support/fixtures.ts";
import { unpublishedCount } from "./relay.ts";

const folder = scratchFolder();
let kafka;
beforeAll(async () => {
  kafka = await startKafka({ dataDir: folder.path });
});
afterAll(async () => {
  await kafka?.stop("SIGKILL");
  folder.remove();
});

async function readTopic(brokers, isEnough) {
  const consumer = new Consumer({
    clientId: "test",
    groupId: "test",
    bootstrapBrokers: brokers,
    deserializers: stringDeserializers,
    retries: 20,
    retryDelay: 200,
  });
  const reading = {
    topics: ["surgegate.events"],
    mode: "earliest",
    autocommit: false,
    maxWaitTime: 200,
  };
  const messages = [];
  const stream: Readable = await consumer.consume(reading);
  for await (const { key, value, partition } of stream) {
    messages.push({ key, partition, event: JSON.parse(value) });
    if (isEnough(messages)) break;
  }
  await consumer.close(true);
  return messages;
}

it("delivers every event, keyed by user and in order, though the broker is killed", async () => {
  await using budget = await startBudget({}, { kafka: { brokers: kafka.brokers } });
  await budget.addLedger();
  const campaign = await budget.campaign({ budget: 4000, maxUnbooked: 4000 });
  const buy = async (from, to) => {
    for (let n = from; n < to; n++) {
      await campaign.reward({ transactionSn: `t${n}`, userId: `user-${n % 7}`, amount: 500 });
    }
    await budget.booked(campaign.name);
  };

  await buy(0, 20);
  await expect.poll(() => unpublishedCount(budget.books)).toBe(0);
  await kafka.stop("SIGKILL");
  await buy(20, 41);
  expect(await campaign.status()).toMatchObject({ status: "closed", granted: 4000 });
  expect(await unpublishedCount(budget.books)).toBe(41);

  kafka = await startKafka({ dataDir: folder.path, port: kafka.port });
  await expect.poll(() => unpublishedCount(budget.books)).toBe(0);
  const { events } = (await call(`${budget.ledgerUrl}/v1/events`)).body;
  const firstOfEach = (all) => [...new Map(all.map((one) => [one.event.event_id, one])).values()];
  const all = await readTopic(kafka.brokers, (some) => firstOfEach(some).length === events.length);

  for (const [key, messages] of Map.groupBy(firstOfEach(all), (message) => message.key)) {
    const expected = events.filter((event) => (event.user_id ?? event.campaign_id) === key);
    expect(messages.map((message) => message.event)).toEqual(expected);
    expect(new Set(messages.map((message) => message.partition)).size).toBe(1);
  }
});
