// What the clients saw and what the books hold, gathered once the crowd has gone.
import { Consumer, stringDeserializers } from "@platformatic/kafka";
import { execa } from "execa";
import type { CampaignStatus } from "../../contracts/messages/campaign.ts";
import { packageFile } from "../../service/package-file.ts";
import {
  type LedgerEvent,
  ledgerEventSchema,
  readCampaign,
  readEvents,
  readMetric,
  readPayments,
} from "../api.ts";
import type { Comparison } from "../books/compare.ts";
import { reconcileDay } from "../reconcile-day.ts";
import type { Payment } from "../shop/payments.ts";
import { LONGEST_REWARD_WAIT } from "../shop/reward-timing.ts";
import { readUntil } from "../wait.ts";
import type { Deployment } from "./deployment/deployment.ts";
import { CAMPAIGN } from "./site.ts";

const KAFKA_LIMIT_MS = 120_000;

export interface Books {
  payments: Payment[];
  longestRewardWaitMs: number;
  campaign: CampaignStatus;
  /** From the ledger's feed. */
  events: LedgerEvent[];
  /** The ids of the events that a Kafka consumer received. */
  published: Set<string>;
  /** What `surgegate ledger verify` said, if it failed. */
  verifyFailure: string | undefined;
  reconciliation: Comparison;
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
  const options = { reject: false, all: true } as const;
  const { failed, all } = await execa(
    process.execPath,
    [packageFile("bin/surgegate.js"), ...args],
    options,
  );
  return failed ? all : undefined;
}

export async function gatherBooks(
  deployment: Deployment,
  seed: number,
  signal: AbortSignal,
): Promise<Books> {
  const { config, dataDir, stores } = deployment;
  const shop = deployment.endpoint("shop");
  const payments = await readUntil(
    () => readPayments(shop),
    (all) => all.every((payment) => payment.rewardOutcome !== "pending"),
    { signal },
  );
  const grants = payments.filter((payment) => payment.rewardOutcome === "granted").length;
  const events = await readUntil(
    () => readEvents(deployment.endpoint("ledger")),
    (all) => all.filter((event) => event.type === "RewardCreditedEvent").length >= grants,
    { signal },
  );
  const campaign = await readCampaign(deployment.endpoint("sidecar-1"), CAMPAIGN);
  return {
    payments,
    events,
    campaign,
    longestRewardWaitMs: 1000 * (await readMetric(shop, LONGEST_REWARD_WAIT)),
    published: await consumeUntil(stores.brokers, events),
    reconciliation: await reconcileDay({ config, dataDir, seed, payments, signal }),
    verifyFailure: await verifyFailure(deployment),
  };
}
