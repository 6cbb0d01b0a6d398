// kill -9 of each process in the middle of a batch, on one campaign, with Kafka and each
// database server.
import type { Readable } from "node:stream";
import { Consumer, stringDeserializers } from "@platformatic/kafka";
import { Redis } from "ioredis";
import { expect, it } from "vitest";
import { freePort } from "../../tools/programs/ports.ts";
import { GroupNode } from "../../tools/stack/group-node.ts";
import { startKafka } from "../../tools/stack/kafka.ts";
import { startRedis } from "../../tools/stack/redis.ts";
import { scratchFolder } from "../support/fixtures.ts";
import { GRANTS, sendLoad, until } from "./drills/load.ts";
import { MYSQL, POSTGRES } from "./drills/databases.ts";
import { Network } from "./drills/network.ts";
import { summarizeBooks, eventsOf, RULES, service, verify } from "./drills/services.ts";
import { Checkouts } from "./drills/checkouts.ts";

async function startAll(cleanUp, server) {
  const folder = cleanUp.use(scratchFolder()).path;
  const network = cleanUp.adopt(new Network(), (one) => one.close());
  async function node(name, start) {
    const where = { name, port: await freePort(), dataDir: cleanUp.use(scratchFolder()).path };
    return new GroupNode(where, () => start(where));
  }
  const [redis, database] = [await node("redis", startRedis), await node("database", server.start)];
  const kafka = await node("kafka", startKafka);
  const config = {
    redis: { url: `redis://127.0.0.1:${await network.inFrontOf("redis", redis.port)}` },
    database: { url: server.urlAt(database.port) },
    kafka: { brokers: [`127.0.0.1:${kafka.port}`] },
    campaigns: { sale: RULES },
  };
  const ledger = await service("ledger", "ledger", folder, config);
  const sidecar = await service("sidecar", "sidecar", folder, {
    ...config,
    ledger: { url: ledger.url },
  });
  const all = [redis, database, kafka, sidecar, ledger];
  for (const one of all) cleanUp.defer(() => one.kill());
  for (const one of all) await one.start();

  const client = cleanUp.adopt(new Redis(redis.port, "127.0.0.1"), (one) => one.disconnect());
  const decided = async () => Number(await client.hget("campaign:state:{sale}", "seq"));
  const checkouts = new Checkouts("sale", [sidecar.url]);
  return { network, config, server, database, kafka, sidecar, ledger, checkouts, decided };
}

/** Redis has decided, and the sidecar has not heard. */
async function killSidecar({ network, sidecar, checkouts, decided }) {
  // On a busy machine a batch may miss its deadline before it is sent.
  await until(async () => {
    network.heal();
    await checkouts.askUntilFinal(checkouts.newPayment());
    const before = await decided();
    network.hold((from, to) => from === "redis" && to === "sidecar");
    await checkouts.sendBatch();
    return (await decided()) > before;
  });
  await sidecar.kill();
  network.heal();
  await sidecar.start();
}

/** Stops the ledger's transaction after it has written its rewards, and before their journal entries. */
async function killMidTransaction({ config, server, checkouts }, victim) {
  const blocker = await server.blockJournal(config.database.url);
  const payment = checkouts.newPayment();
  await until(async () => {
    await checkouts.ask(payment);
    return blocker.isBlocking();
  });
  await checkouts.sendBatch();
  await victim.kill();
  await blocker.release();
  await Promise.all([sendLoad([checkouts], 10), victim.start()]);
}

/** Frozen first, so that it dies with a batch of events in its socket. */
async function killKafka({ kafka, checkouts }) {
  kafka.freeze();
  await checkouts.spend(checkouts.granted + 40);
  await kafka.kill();
}

async function readTopic({ brokers }, count) {
  const patience = { retries: 100, retryDelay: 200 };
  const consumer = new Consumer({
    clientId: "drill",
    groupId: "drill",
    bootstrapBrokers: brokers,
    deserializers: stringDeserializers,
    ...patience,
  });
  const reading = { mode: "earliest", autocommit: false, maxWaitTime: 200 };
  const events = new Map();
  const stream: Readable = await consumer.consume({ topics: ["surgegate.events"], ...reading });
  for await (const { value } of stream) {
    const event = JSON.parse(value);
    if (events.set(event.event_id, event).size === count) break;
  }
  await consumer.close(true);
  return [...events.values()].toSorted((a, b) => a.sequence - b.sequence);
}

it.each([MYSQL, POSTGRES])(
  "credits every reward once on $name, through kill -9 of everything but Redis",
  async (server) => {
    await using cleanUp = new AsyncDisposableStack();
    const stack = await startAll(cleanUp, server);
    const { checkouts, sidecar, ledger, database, kafka, config } = stack;
    const faults = [
      () => killSidecar(stack),
      () => killMidTransaction(stack, ledger),
      () => killMidTransaction(stack, database),
      () => readTopic(config.kafka, 1).then(() => killKafka(stack)),
      // redis#6199: trimming removed entries that were still unacknowledged. The broker is down, the
      // outbox fills up to the ceiling, and the ledger dies.
      () => killMidTransaction(stack, ledger),
    ];
    for (const inject of faults) {
      await checkouts.spend(checkouts.granted + 1);
      await inject();
      await checkouts.replay();
      expect(checkouts.granted).toBeLessThan(GRANTS);
    }
    await Promise.all([checkouts.spendTheRest(), kafka.start()]);

    expect(checkouts.granted).toBe(GRANTS);
    expect(await summarizeBooks(checkouts, sidecar, ledger)).toEqual({
      overrun: 0,
      lost: 0,
      creditedTwice: 0,
      stranded: 0,
      strandedAtOnce: 0,
      remaining: 0,
      credited: GRANTS,
    });
    const journal = await eventsOf(ledger);
    expect(await readTopic(config.kafka, journal.length)).toEqual(journal);
    const { all, exitCode } = await verify(ledger);
    expect(exitCode, all).toBe(0);
  },
  900_000,
);
