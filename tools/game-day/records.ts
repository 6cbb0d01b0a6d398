// Reads what the shop, the ledger, Kafka and reconciliation have recorded, once the load has stopped.
import { Consumer, stringDeserializers } from "@platformatic/kafka";
import { execa } from "execa";
import type { CampaignStatus } from "../../contracts/messages/campaign.ts";
import {
  type LedgerEvent,
  ledgerEventSchema,
  readCampaign,
  readEvents,
  readMetrics,
  readSettledPayments,
} from "../shared/api.ts";
import { surgegateCommand } from "../programs/surgegate.ts";
import { LATE_REWARDS } from "../demo-shop/deadline.ts";
import type { Payment } from "../demo-shop/payments.ts";
import { readUntil } from "../shared/wait.ts";
import type { Books, Deployment, RunOptions } from "./deployment/deployment.ts";
import { type ReconciliationResult, reconcileWithCrashes } from "./reconciliation.ts";
import { CAMPAIGN } from "./site.ts";
import type { Timeline } from "./timeline.ts";

const KAFKA_LIMIT_MS = 120_000;

export interface MoneyRecords {
  payments: Payment[];
  campaign: CampaignStatus;
  /** The events in the ledger's own feed. */
  events: LedgerEvent[];
  /** What `surgegate ledger verify` said, if it failed. */
  verifyFailure: string | undefined;
  reconciliation: ReconciliationResult;
}

export interface FinalRecords extends MoneyRecords {
  /** The number of checkouts that had no answer about their reward by the deadline. */
  lateRewards: number;
  /** The ids of the events that a Kafka consumer received. */
  published: Set<string>;
}

async function consumeUntil(brokers: string[], events: LedgerEvent[]): Promise<Set<string>> {
  const names = { clientId: "game-day", groupId: "game-day" };
  const consumer = new Consumer({
    ...names,
    bootstrapBrokers: brokers,
    deserializers: stringDeserializers,
    retries: 50,
    retryDelay: 200,
  });
  const received = new Set<string>();
  const awaited = new Set(events.map((event) => event.event_id));
  const stream = await consumer.consume({
    topics: ["surgegate.events"],
    mode: "earliest",
    autocommit: false,
    maxWaitTime: 200,
  });
  const giveUp = setTimeout(() => void stream.close(), KAFKA_LIMIT_MS);
  try {
    for await (const { value } of stream) {
      const { event_id: id } = ledgerEventSchema.parse(JSON.parse(value));
      received.add(id);
      awaited.delete(id);
      if (awaited.size === 0) break;
    }
  } finally {
    clearTimeout(giveUp);
    await consumer.close(true);
  }
  return received;
}

async function verifyFailure({ config, dataDir }: Books): Promise<string | undefined> {
  const args = ["ledger", "verify", "--config", config, "--data", dataDir];
  const { failed, all } = await execa(...surgegateCommand(args), { reject: false, all: true });
  return failed ? all : undefined;
}

/** Waits until every grant has been credited, reconciles the day, and reads the books. */
export async function readMoneyRecords(
  books: Books,
  payments: Payment[],
  timeline: Timeline,
  options: RunOptions,
): Promise<MoneyRecords> {
  const ledger = books.endpoint("ledger");
  const grants = payments.filter((payment) => payment.rewardOutcome === "granted").length;
  await readUntil(
    () => readEvents(ledger),
    (all) => all.filter((event) => event.type === "RewardCreditedEvent").length >= grants,
    { signal: options.signal },
  );
  return {
    payments,
    reconciliation: await reconcileWithCrashes(books, payments, timeline, options),
    events: await readEvents(ledger),
    campaign: await readCampaign(books.endpoint("sidecar-1"), CAMPAIGN),
    verifyFailure: await verifyFailure(books),
  };
}

export async function readFinalRecords(
  deployment: Deployment,
  timeline: Timeline,
  options: RunOptions,
): Promise<FinalRecords> {
  const shop = deployment.endpoint("shop");
  const payments = await readSettledPayments(shop, options.signal);
  const money = await readMoneyRecords(deployment, payments, timeline, options);
  const shopMetric = await readMetrics(shop);
  return {
    ...money,
    lateRewards: shopMetric(LATE_REWARDS),
    published: await consumeUntil(deployment.stores.brokers, money.events),
  };
}
