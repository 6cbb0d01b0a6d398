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
import type { Deployment, RunOptions } from "./deployment/deployment.ts";
import { type ReconciliationResult, reconcileWithCrashes } from "./reconciliation.ts";
import { CAMPAIGN } from "./site.ts";
import type { Timeline } from "./timeline.ts";

const KAFKA_LIMIT_MS = 120_000;

export interface FinalRecords {
  payments: Payment[];
  /** The number of checkouts that had no answer about their reward by the deadline. */
  lateRewards: number;
  campaign: CampaignStatus;
  /** The events in the ledger's own feed. */
  events: LedgerEvent[];
  /** The ids of the events that a Kafka consumer received. */
  published: Set<string>;
  /** What `surgegate ledger verify` said, if it failed. */
  verifyFailure: string | undefined;
  reconciliation: ReconciliationResult;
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

async function verifyFailure({ config, dataDir }: Deployment): Promise<string | undefined> {
  const args = ["ledger", "verify", "--config", config, "--data", dataDir];
  const { failed, all } = await execa(...surgegateCommand(args), { reject: false, all: true });
  return failed ? all : undefined;
}

export async function readFinalRecords(
  deployment: Deployment,
  timeline: Timeline,
  options: RunOptions,
): Promise<FinalRecords> {
  const { signal } = options;
  const [shop, ledger] = [deployment.endpoint("shop"), deployment.endpoint("ledger")];
  const payments = await readSettledPayments(shop, signal);
  const grants = payments.filter((payment) => payment.rewardOutcome === "granted").length;
  await readUntil(
    () => readEvents(ledger),
    (all) => all.filter((event) => event.type === "RewardCreditedEvent").length >= grants,
    { signal },
  );
  const reconciliation = await reconcileWithCrashes(deployment, payments, timeline, options);

  const events = await readEvents(ledger);
  const shopMetric = await readMetrics(shop);
  return {
    payments,
    reconciliation,
    events,
    lateRewards: shopMetric(LATE_REWARDS),
    campaign: await readCampaign(deployment.endpoint("sidecar-1"), CAMPAIGN),
    published: await consumeUntil(deployment.stores.brokers, events),
    verifyFailure: await verifyFailure(deployment),
  };
}
